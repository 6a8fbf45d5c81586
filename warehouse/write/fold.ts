import type { Transaction } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import type { Stores } from '../../infra/stores.ts';
import { WRITER_LOCKS } from '../../infra/postgres/writer-locks.ts';
import { explainChange, findChangedDays, recordDayRevisions } from './day-revisions.ts';
import { nextRunsToFold, removeFromQueue } from './fold-queue.ts';
import { nextVersion, readState } from './state.ts';

export type FoldContext = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

const stepOf = (name: string) => statement('clickhouse', `fold/${name}`);
const MOVE_PRIMARIES = stepOf('3-move-primaries');
// Primaries that an unfinished fold noted are moved first. Should its own statement still land, that is then a repeat.
const FINDING = [stepOf('1-choose-reports'), MOVE_PRIMARIES, stepOf('2-find-primary-changes')];
const APPLYING = [MOVE_PRIMARIES, ...['4-note-other-runs', '5-total-runs', '6-roll-up'].map(stepOf)];

/** Whoever holds this lock is the leader: the only writer of totals, rollups and seals. */
export const asLeader = <Result>({ db }: FoldContext, work: () => Promise<Result>): Promise<Result> =>
  db.exclusive(WRITER_LOCKS.fold, work);

/** Recomputes all that these runs touch. Every step may run again. Gives the version that the mark moves to. */
export async function recomputeRuns(context: FoldContext, runIds: string[], mark: number): Promise<number> {
  const { db, clickhouse } = context;
  const version = await nextVersion(context);
  await db.confirmLock?.(WRITER_LOCKS.fold);
  const notes = [...new Set(runIds)].map((run_id) => JSON.stringify({ version, run_id }));
  await clickhouse.insert('fold_run', notes);
  for (const steps of [FINDING, APPLYING]) {
    for (const step of steps) await clickhouse.command(step, { version, mark });
    // A leader that has lost the lock may have read what its successor was changing.
    await db.confirmLock?.(WRITER_LOCKS.fold);
  }
  return version;
}

/** The last step of a fold. One that dies before this is finished by the next, which covers all since the mark. */
export async function moveMark(tx: Transaction, from: number, to: number, now: Date): Promise<void> {
  const moved = await tx.query('UPDATE warehouse_state SET mark = $2, folded_at = $3 WHERE mark = $1 RETURNING 1', [
    from,
    to,
    now,
  ]);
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
    state.mark,
  );
  const changes = await findChangedDays(context, state, 'touched');
  await db.transaction(async (tx) => {
    await moveMark(tx, state.mark, version, clock.now());
    await recordDayRevisions(
      tx,
      changes.map((change) => explainChange(change, runs)),
      clock.now(),
    );
    await removeFromQueue(tx, runs);
  });
  return true;
}

/** Drops the working notes of folds that finished. */
export async function forgetFinishedFolds({ db, clickhouse }: FoldContext): Promise<void> {
  const { mark } = await readState(db);
  for (const table of ['fold_run', 'fold_primary_change']) {
    await clickhouse.command(`ALTER TABLE ${table} DELETE WHERE version <= {mark: UInt64}`, { mark });
  }
}
