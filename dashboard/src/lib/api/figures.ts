import type { Day, DayRangeQuery, Metrics, Overview, Trend } from '$core/contracts/figures';
import { endpoint, type Page } from './client';
import { packageOf } from './packages';

export const overviewFigures = () => endpoint<Overview>('/overview');
export const overviewTrend = () => endpoint<Trend>('/overview/trend');
export const metricsOf = (id: string, range: DayRangeQuery) => endpoint<Metrics>(`${packageOf(id)}/metrics`, range);
export const dailyOf = (id: string, range: DayRangeQuery) => endpoint<Page<Day>>(`${packageOf(id)}/daily`, range);
