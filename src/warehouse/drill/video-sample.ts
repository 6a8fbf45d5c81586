import { businessDayOf } from '../../core/business-day.ts';
import type { VideoSample, VideoSampleQuery } from '../../core/contracts/videos.ts';
import { onlyRow } from '../../storage/database.ts';
import { SUM_OF_MEASURES, type Measures } from '../measures.ts';
import { resolveScope, selectRuns, type DrillContext, type Subject } from './scope.ts';
import { keysOf, toVideos, VIDEOS_OF_RUNS, withRuns, type VideoRow } from './video-facts.ts';
import { RUN_COLUMNS, type RunRow } from './walk-runs.ts';

/**
 * Each ingested video is a numbered slot of its run, and the slots with the lowest hashes are drawn. So all have the
 * same chance, only the drawn runs' facts are read, and a new run displaces no more videos than it adds.
 */
export async function sampleVideos(
  context: DrillContext,
  subject: Subject,
  query: VideoSampleQuery,
): Promise<VideoSample> {
  const { db, clickhouse, clock } = context;
  const { day = businessDayOf(clock.now()), seed, size } = query;
  const scope = await resolveScope(context, subject);
  const { clauses, parameters } = selectRuns(scope, query, { from: day, to: day });
  const [sums, drawn] = await Promise.all([
    clickhouse.query<Measures>(`SELECT ${SUM_OF_MEASURES} FROM (SELECT * ${clauses})`, parameters),
    clickhouse.query<RunRow & { slot: number }>(
      `SELECT ${RUN_COLUMNS}, arrayJoin(range(1, ingested_count + 1)) AS slot ${clauses} AND NOT is_counts_only
       ORDER BY sipHash64({seed: String}, run_id, slot) LIMIT {size: UInt32}`,
      { ...parameters, seed, size },
    ),
  ]);
  const rows = await clickhouse.query<VideoRow>(
    `SELECT * FROM (
       SELECT *, row_number() OVER (PARTITION BY report ORDER BY position) AS slot
       FROM (${VIDEOS_OF_RUNS}) WHERE outcome = 'ingested'
     )
     WHERE (report, slot) IN (SELECT arrayJoin(arrayZip({reports: Array(String)}, {slots: Array(UInt64)})))
     ORDER BY sipHash64({seed: String}, run_id, slot)`,
    { ...keysOf(scope.package_id, drawn), slots: drawn.map((run) => run.slot), seed },
  );
  const { ingested_count, undeduplicated_count } = onlyRow(sums);
  return { business_day: day, ingested_count, undeduplicated_count, items: await toVideos(db, withRuns(rows, drawn)) };
}
