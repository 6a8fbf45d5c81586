import type {
  CategoryFigures,
  Contribution,
  Day,
  DayRangeQuery,
  DaySummary,
  Distribution,
  DistributionQuery,
  Metrics,
  Overview,
  Trend,
  TrendQuery,
} from '$core/contracts/figures';
import type { Monitoring } from '$core/contracts/monitoring';
import type { ListedRevision } from '$core/contracts/revisions';
import type { PeriodDistribution } from '$core/contracts/sources';
import type { Video, VideoSampleQuery } from '$core/contracts/videos';
import { endpoint, type Page } from './client';
import { packageOf } from './packages';
import type { PageQuery } from './paged-list.svelte';

/** For answers that cost the server more than the core figures do, and change less. */
export const UNHURRIED = { refreshMs: 5000 };

export const overviewFigures = () => endpoint<Overview>('/overview');
export const overviewTrend = (query: TrendQuery) => endpoint<Trend>('/overview/trend', query);
export const categoryList = (query: PageQuery) => endpoint<Page<CategoryFigures>>('/overview/categories', query);
export const contentDistribution = (query: DistributionQuery) =>
  endpoint<Distribution>('/overview/distribution', query);
export const monitoringState = () => endpoint<Monitoring>('/monitoring');

export const metricsOf = (id: string, range: DayRangeQuery) => endpoint<Metrics>(`${packageOf(id)}/metrics`, range);
export const contributionOf = (id: string, range: DayRangeQuery) =>
  endpoint<Contribution>(`${packageOf(id)}/contribution`, range);
export const periodDistributionOf = (id: string) =>
  endpoint<PeriodDistribution>(`${packageOf(id)}/period-distribution`);

export const dailyOf = (id: string, range: DayRangeQuery) => endpoint<Page<Day>>(`${packageOf(id)}/daily`, range);
export const daySummaryOf = (id: string) => endpoint<DaySummary>(`${packageOf(id)}/daily-summary`);
export const videoSampleOf = (id: string, query: Partial<VideoSampleQuery>) =>
  endpoint<Page<Video>>(`${packageOf(id)}/videos:sample`, query);
export const revisionsOf = (id: string, query: PageQuery & DayRangeQuery) =>
  endpoint<Page<ListedRevision>>(`${packageOf(id)}/revisions`, query);
