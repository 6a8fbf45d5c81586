import type { BreakdownQuery, FilterBreakdown, TaskRun, TaskRunsQuery } from '$core/contracts/runs';
import type { Trace, TraceQuery, VideoSteps } from '$core/contracts/trace';
import type { Video, VideosQuery } from '$core/contracts/videos';
import { endpoint, type Page } from './client';
import { packageOf } from './packages';

/** Drill-downs read far more than a figure does, so they are refreshed less often. */
export const DRILL_DOWN = { refreshMs: 10_000 };

export const runOf = (runId: string) => endpoint<TaskRun>(`/task-runs/${encodeURIComponent(runId)}`);
export const runsOf = (id: string, query: TaskRunsQuery) =>
  endpoint<Page<TaskRun>>(`${packageOf(id)}/task-runs`, query);
export const videosOf = (id: string, query: VideosQuery) => endpoint<Page<Video>>(`${packageOf(id)}/videos`, query);
export const stepsOf = ({ run_id, candidate_id }: Video) =>
  endpoint<VideoSteps>(`${runOf(run_id)}/videos/${encodeURIComponent(candidate_id)}`);
export const traceOf = (query: TraceQuery) => endpoint<Trace>('/videos:trace', query);

export const breakdownOf = (id: string, query: BreakdownQuery) =>
  endpoint<FilterBreakdown>(`${packageOf(id)}/filter-breakdown`, query);
export const breakdownOfRun = (runId: string) => endpoint<FilterBreakdown>(`${runOf(runId)}/filter-breakdown`);
