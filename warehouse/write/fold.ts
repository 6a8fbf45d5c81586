// The fold recomputes what queued runs touch: which report counts, the primaries, run totals and rollups.
import type { BusinessDay } from '../../core/calendar.ts';
import type { RevisionCause } from '../../core/contracts/figures.ts';
import { onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { WRITER_LOCKS } from '../../infra/postgres/locks.ts';
import { allOf, raw, sql } from '../../infra/postgres/sql.ts';
import { statement } from '../../infra/sql-files.ts';
import type { Stores } from '../../infra/stores.ts';
import type { Measures } from '../model.ts';
import { findChangedDays, recordDayRevisions, type DayChange, type NewRevision } from './day-revisions.ts';
import { nextVersion, readState } from './state.ts';

const MOST_RUNS = 10_000;
const MOST_CANDIDATES = 500_000;
const MOST_RUN_IDS = 20;

/** A run to fold, with what a revision record will say should it change a sealed day. */
export interface RunToFold {
  run_id: string;
  package_id: string;
  business_day: BusinessDay;
  cause: RevisionCause;
  actor: string;
  reason: string | null;
  batch_id: string | null;
}

type QueuedRun = RunToFold & { position: number };

export async function queueForFold(
  db: Queryable,
  runs: (RunToFold & { candidate_count: number; received_at: Date })[],
): Promise<void> {
  const columns = raw('run_id, package_id, business_day, candidate_count, cause, actor, reason, batch_id, received_at');
  await db.query(sql`
    INSERT INTO fold_queue (${columns})
    SELECT ${columns} FROM jsonb_populate_recordset(NULL::fold_queue, ${JSON.stringify(runs)}::text::jsonb)`);
}

/** A fold takes runs of one batch and reason only, so that each change to a sealed day has one reason. */
const nextRunsToFold = (db: Queryable, receivedBefore: Date | null) =>
  db.query<QueuedRun>(sql`
    WITH waiting AS NOT MATERIALIZED (
      SELECT * FROM fold_queue WHERE ${allOf(receivedBefore && sql`received_at < ${receivedBefore}`)}
    ),
    oldest AS (
      SELECT batch_id, reason FROM waiting ORDER BY position LIMIT 1
    )
    SELECT position, run_id, package_id, business_day, cause, actor, reason, batch_id
    FROM (
      SELECT *, sum(candidate_count) OVER (ORDER BY position) - candidate_count AS candidates_before
      FROM waiting
      WHERE batch_id IS NOT DISTINCT FROM (SELECT batch_id FROM oldest)
        AND reason IS NOT DISTINCT FROM (SELECT reason FROM oldest)
      ORDER BY position
      LIMIT ${MOST_RUNS}
    ) AS alike
    WHERE candidates_before < ${MOST_CANDIDATES}
    ORDER BY position`);

/** The first and last positions in the queue; both null when it is empty. */
export const queueEnds = async (db: Queryable): Promise<{ first: number | null; last: number | null }> =>
  onlyRow(await db.query(sql`SELECT min(position) AS first, max(position) AS last FROM fold_queue`));

export type FoldContext = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

// The rules of counting, as SQL. The fold's steps and a dry run both use them; verification has its own on purpose.

/** Reports of an undone backfill stay stored, but are never chosen. */
export const NOT_UNDONE = 'batch_id NOT IN (SELECT batch_id FROM undone_batch)';

/** Of a run's reports the greatest counts: the highest revision or, should two readers race, the first to arrive. */
export const REPORT_RANK = '(revision, -toUnixTimestamp64Milli(received_at), report_id)';

/** Of a video's writes in a package the least is primary. Its readers take the elements by number. */
export const WRITE_RANK = '(written_at, started_at, run_id, candidate_id, report_id)';

/** What the report `r` adds to each measure, times `weight`, if it holds so many primaries. A voided one adds nothing. */
export function measuresOfReport(weight: string, primaries: { inPackage: string; inLibrary: string }) {
  const measures: Record<keyof Measures, string> = {
    run_count: '1',
    failed_run_count: "r.status = 'failed'",
    candidate_count: 'r.candidate_count',
    canonical_count: 'ifNull(r.canonical_count, 0)',
    business_pass_count: 'ifNull(r.business_pass_count, 0)',
    download_success_count: 'ifNull(r.download_success_count, 0)',
    asset_write_count: 'r.asset_write_count',
    download_pending_count: 'r.download_pending_count',
    undeduplicated_count: 'r.is_counts_only * r.asset_write_count',
    ingested_count: `if(r.is_counts_only, r.asset_write_count, ${primaries.inPackage})`,
    library_count: primaries.inLibrary,
    canonical_gaps: 'r.canonical_count IS NULL',
    business_pass_gaps: 'r.business_pass_count IS NULL',
    download_success_gaps: 'r.download_success_count IS NULL',
  };
  return Object.entries(measures).map(([name, value]) => ({
    name,
    value: `${weight} * (r.status != 'voided') * (${value})`,
  }));
}

const TOTALS = measuresOfReport('is_current', { inPackage: 'held.in_package', inLibrary: 'held.in_library' });
const RULES: Record<string, string> = {
  $not_undone: NOT_UNDONE,
  $report_rank: REPORT_RANK,
  $write_rank: WRITE_RANK,
  $measure_names: TOTALS.map(({ name }) => name).join(', '),
  $measure_values: TOTALS.map(({ value }) => value).join(', '),
};

const stepOf = (name: string) => statement('clickhouse', `fold/${name}`, RULES);
const MOVE_PRIMARIES = stepOf('3-move-primaries');
// Step 3 also runs early, to apply what an unfinished fold noted. If that fold's own step 3 lands late, it changes nothing.
const FINDING = [stepOf('1-choose-reports'), MOVE_PRIMARIES, stepOf('2-find-primary-changes')];
const ROLL_UP = stepOf('6-roll-up');
const APPLYING = [MOVE_PRIMARIES, stepOf('4-note-other-runs'), stepOf('5-total-runs'), ROLL_UP];

/** Whoever holds this lock is the leader: the only writer of totals, rollups and seals. */
export const asLeader = <Result>({ db }: FoldContext, work: () => Promise<Result>): Promise<Result> =>
  db.exclusive(WRITER_LOCKS.fold, work);

/** Recomputes all that these runs touch. Every step may run again. Gives the version that the watermark moves to. */
export async function recomputeRuns(context: FoldContext, runIds: string[], watermark: number): Promise<number> {
  const { db, clickhouse } = context;
  const version = await nextVersion(context);
  await db.confirmLock?.(WRITER_LOCKS.fold);
  const notes = [...new Set(runIds)].map((run_id) => JSON.stringify({ version, run_id }));
  await clickhouse.insert('fold_run', notes);
  for (const steps of [FINDING, APPLYING]) {
    for (const step of steps) await clickhouse.command(step, { version, watermark }, { isFollowed: step !== ROLL_UP });
    // A leader that has lost the lock may have read what its successor was changing.
    await db.confirmLock?.(WRITER_LOCKS.fold);
  }
  return version;
}

/** The last step of a fold. One that dies before this is finished by the next, which covers all since the watermark. */
export async function advanceWatermark(tx: Transaction, from: number, to: number, now: Date): Promise<void> {
  const moved = await tx.query(
    sql`UPDATE warehouse_state SET mark = ${to}, folded_at = ${now} WHERE mark = ${from} RETURNING 1`,
  );
  if (moved.length === 0) throw new Error('Another leader folded at the same time; these runs will be folded again');
}

/** Folds the next queued runs, and says whether it did. Call it as the leader. */
export async function foldNext(context: FoldContext, receivedBefore: Date | null = null): Promise<boolean> {
  const { db, clock } = context;
  const runs = await nextRunsToFold(db, receivedBefore);
  if (runs.length === 0) return false;
  const state = await readState(db);
  // Half-rebuilt figures must not be recorded as revisions.
  if (state.rebuild && state.rebuild.phase !== 'comparing') return false;

  const version = await recomputeRuns(
    context,
    runs.map((run) => run.run_id),
    state.watermark,
  );
  const changes = await findChangedDays(context, state, 'touched');
  await db.transaction(async (tx) => {
    await advanceWatermark(tx, state.watermark, version, clock.now());
    await recordDayRevisions(
      tx,
      changes.map((change) => explainChange(change, runs)),
      clock.now(),
    );
    await tx.query(sql`DELETE FROM fold_queue WHERE position = ANY(${runs.map((run) => run.position)}::bigint[])`);
  });
  return true;
}

/** Names the folded runs behind a change. They may be of another day or package, because primaries and runs can move. */
function explainChange(change: DayChange, runs: RunToFold[]): NewRevision {
  const ofPackage = runs.filter((run) => run.package_id === change.package_id);
  const ofDay = ofPackage.filter((run) => run.business_day === change.business_day);
  const behind = [ofDay, ofPackage].find((some) => some.length > 0) ?? runs;
  const { cause, reason, batch_id } = onlyRow(behind);
  return {
    ...change,
    cause,
    reason: reason ?? cause,
    batch_id,
    actor: [...new Set(behind.map((run) => run.actor))].join(', '),
    run_ids: [...new Set(behind.map((run) => run.run_id))].slice(0, MOST_RUN_IDS),
  };
}

/** Drops the working notes of the folds up to this version, which must have finished. */
export async function forgetFolds({ clickhouse }: FoldContext, watermark: number): Promise<void> {
  for (const table of ['fold_run', 'fold_primary_change']) {
    await clickhouse.command(`ALTER TABLE ${table} DELETE WHERE version <= {watermark: UInt64}`, { watermark });
  }
}
