import { toBusinessTime } from '../../core/calendar.ts';
import type { RebuildStatus } from '../../core/contracts/maintenance.ts';
import type { Actor } from '../../core/roles.ts';
import { emptyTable } from '../../infra/clickhouse/clickhouse.ts';
import { attemptJob, forgetFailure, readFailure } from '../../infra/job-failures.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { WRITER_LOCKS } from '../../infra/postgres/locks.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';
import { findChangedDays, recordDayRevisions } from '../write/day-revisions.ts';
import { asLeader, foldNext, advanceWatermark, NOT_UNDONE, recomputeRuns, type FoldContext } from '../write/fold.ts';
import { emptyLibrary, sweepLibrary } from '../write/library.ts';
import { requeueAllMirrors, emptyMirrors } from '../write/mirror.ts';
import { readState, type WarehouseState } from '../write/state.ts';

type Context = FoldContext & Pick<Stores, 'log'>;
type Progress = NonNullable<WarehouseState['rebuild']>;

/** What a rebuild empties and remakes from `report`. The library stays, and is recomputed in place afterwards. */
export const DERIVED_TABLES = [
  'candidate_fact',
  'step_fact',
  'write_fact',
  'fetch_fact',
  'run_current',
  'asset_primary',
  'fold_run',
  'fold_primary_change',
  'run_total',
  'run_total_by_source',
  'rollup_15min',
  'rollup_daily',
  'rollup_source_daily',
  'rollup_source',
];

const REPORTS_IN_A_STEP = 5000;
const CANDIDATES_IN_A_STEP = 200_000;

// Inserted again, the reports pass through the views that explode them, and collapse into their older copies.
// An undone copy of a report that stands is left out, because its optional fields may be others.
const OF_STEP = 'run_id > {after: String} AND run_id <= {through: String}';
const INSERT_AGAIN = `
  INSERT INTO report SELECT * FROM report
  WHERE ${OF_STEP}
    AND (${NOT_UNDONE} OR report_id NOT IN (SELECT report_id FROM report WHERE ${OF_STEP} AND ${NOT_UNDONE}))`;

const saveProgress = (db: Queryable, progress: Progress | null) =>
  db.query(sql`UPDATE warehouse_state SET rebuild = ${progress && JSON.stringify(progress)}::text::jsonb`);

export async function readRebuild(db: Queryable): Promise<RebuildStatus> {
  const { rebuild } = await readState(db);
  return { rebuild: rebuild && { ...rebuild, failure: await readFailure(db, 'rebuild') } };
}

/**
 * Records that a rebuild is wanted. The leader does the work, and resumes it after a restart.
 * A rebuild that is under way goes on, unless `isAfresh` starts it again.
 */
export function startRebuild(
  { db, clock }: Pick<Context, 'db' | 'clock'>,
  actor: Pick<Actor, 'name'>,
  { isAfresh = false } = {},
): Promise<RebuildStatus> {
  const at = clock.now();
  const progress: Progress = {
    phase: 'clearing',
    actor: actor.name,
    started_at: toBusinessTime(at),
    done_runs: 0,
    total_runs: 0,
    after_run_id: '',
  };
  return db.transaction(async (tx) => {
    const started = await tx.query(sql`
      UPDATE warehouse_state SET rebuild = ${JSON.stringify(progress)}::text::jsonb
       WHERE rebuild IS NULL OR ${isAfresh}::boolean RETURNING 1`);
    if (started.length > 0) {
      await forgetFailure(tx, 'rebuild');
      await recordAudit(tx, { actor: actor.name, at, package_id: null }, [{ action: 'warehouse.rebuild' }]);
    }
    return readRebuild(tx);
  });
}

/** Does the next step of a rebuild, and says whether there was one. */
export async function continueRebuild(context: Context, signal: AbortSignal): Promise<boolean> {
  if (!(await readState(context.db)).rebuild) return false;
  await asLeader(context, () => attemptJob(context, 'rebuild', signal, () => nextStep(context, signal)));
  return true;
}

async function nextStep(context: Context, signal: AbortSignal): Promise<void> {
  const { rebuild, watermark } = await readState(context.db);
  if (rebuild?.phase === 'clearing') await clear(context, rebuild, signal);
  else if (rebuild?.phase === 'refilling') await refill(context, rebuild, watermark);
  else if (rebuild) await compare(context, rebuild, signal);
}

async function clear({ db, clickhouse, log }: Context, progress: Progress, signal: AbortSignal): Promise<void> {
  for (const table of DERIVED_TABLES) {
    // A leader that has lost its lock must not empty what its successor refills.
    await db.confirmLock?.(WRITER_LOCKS.fold);
    await emptyTable(clickhouse, table);
  }
  // An insert that was under way may just have lost its facts. Once it has ended, the refill finds its reports.
  await log.waitForReader('warehouse', signal);
  await requeueAllMirrors(db);
  const { runs } = onlyRow(await clickhouse.query<{ runs: number }>('SELECT uniqExact(run_id) AS runs FROM report'));
  await saveProgress(db, { ...progress, phase: 'refilling', total_runs: runs });
}

async function refill(context: Context, progress: Progress, watermark: number): Promise<void> {
  const { db, clickhouse, clock } = context;
  const after = progress.after_run_id;
  const runIds = await nextRunIds(context, after);
  const through = runIds.at(-1);
  if (through === undefined) return void (await saveProgress(db, { ...progress, phase: 'comparing' }));

  await clickhouse.command(INSERT_AGAIN, { after, through });
  const version = await recomputeRuns(context, runIds, watermark);
  const done_runs = progress.done_runs + runIds.length;
  await db.transaction(async (tx) => {
    await advanceWatermark(tx, watermark, version, clock.now());
    await saveProgress(tx, {
      ...progress,
      after_run_id: through,
      done_runs,
      total_runs: Math.max(progress.total_runs, done_runs),
    });
  });
}

async function nextRunIds({ clickhouse }: Context, after: string): Promise<string[]> {
  const reports = await clickhouse.query<{ run_id: string; size: number }>(
    `SELECT run_id, length(candidates) AS size FROM report
     WHERE run_id > {after: String} ORDER BY run_id LIMIT ${REPORTS_IN_A_STEP}`,
    { after },
  );
  const runIds = new Set<string>();
  let candidates = 0;
  for (const { run_id, size } of reports) {
    runIds.add(run_id);
    candidates += size;
    if (candidates >= CANDIDATES_IN_A_STEP) break;
  }
  return [...runIds];
}

/** A sealed day that the rebuild has changed gets a revision record like any other. */
async function compare(context: Context, { actor }: Progress, signal: AbortSignal): Promise<void> {
  const { db, clock } = context;
  // Reports that came meanwhile go first, so that their changes are recorded under their own cause.
  const untilNow = new Date(clock.now().getTime() + 1);
  while (await foldNext(context, untilNow)) signal.throwIfAborted();
  const changes = await findChangedDays(context, await readState(db), 'all');
  const why = { cause: 'rebuild' as const, reason: 'rebuild', actor, batch_id: null, run_ids: [] };
  await db.transaction(async (tx) => {
    await recordDayRevisions(
      tx,
      changes.map((change) => ({ ...change, ...why })),
      clock.now(),
    );
    await sweepLibrary(tx);
    await saveProgress(tx, null);
  });
}

/** For a warehouse of which only the stored reports can be trusted. Call it before the leader starts. */
export async function remakeFromReports(context: Pick<Stores, 'db' | 'clickhouse' | 'clock'>): Promise<void> {
  // A rebuild copies the rows that Postgres has, which would not take away one whose deletion was lost.
  await emptyMirrors(context);
  await emptyLibrary(context);
  await startRebuild(context, { name: 'system' }, { isAfresh: true });
}
