import { tabPath } from '$lib/packages/tab-path';
import type { Params } from '$lib/url-state';

export const BUDGET_VIEWS = ['suggestions', 'overlap', 'forecast', 'what-if'] as const;
export type BudgetView = (typeof BUDGET_VIEWS)[number];

export const budgetPath = (packageId: string, view: BudgetView, params: Params = {}): string =>
  tabPath(packageId, 'budget', view === BUDGET_VIEWS[0] ? params : { view, ...params });
