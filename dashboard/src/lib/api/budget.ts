import type { DayRangeQuery } from '$core/contracts/figures';
import type { Forecast, PackageForecast, Savings } from '$core/contracts/forecast';
import type { Overlap, OverlapQuery } from '$core/contracts/overlap';
import type { AppliedSuggestions, ApplySuggestions, Suggestions, SuggestionsQuery } from '$core/contracts/suggestions';
import type { WhatIf, WhatIfQuery } from '$core/contracts/what-if';
import { call, endpoint } from './client';
import { packageOf } from './packages';
import type { PageQuery } from './paged-list.svelte';

/** These answers may take the server a second, so they load on opening, on a change and after an action. */
export const ON_DEMAND = { refreshMs: false } as const;

export const suggestionsOf = (id: string, query: SuggestionsQuery) =>
  endpoint<Suggestions>(`${packageOf(id)}/suggestions`, query);
export const applySuggestions = (id: string, body: ApplySuggestions) =>
  call<AppliedSuggestions>('POST', `${packageOf(id)}/suggestions:apply`, { body });
export const overlapOf = (id: string, query: PageQuery & DayRangeQuery & Pick<OverlapQuery, 'sort'>) =>
  endpoint<Overlap>(`${packageOf(id)}/overlap`, query);
export const whatIfOf = (id: string, query: WhatIfQuery) => endpoint<WhatIf>(`${packageOf(id)}/what-if`, query);
export const platformsForecast = () => endpoint<Forecast>('/platforms/forecast');
export const forecastOf = (id: string) => endpoint<PackageForecast>(`${packageOf(id)}/forecast`);
export const savingsOf = (id: string) => endpoint<Savings>(`${packageOf(id)}/savings`);
