// A long change is a stored list of steps. Once it is decided it is only ever carried forward: by the request that made
// it, by a reader that meets it, or by whichever process runs after a crash.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { HOUR, SECOND, type Clock } from '../../core/clock.ts';
import { newId } from '../../core/ids.ts';
import { startLoop, type BackgroundLoop } from '../../infra/background-loop.ts';
import { attemptJob } from '../../infra/job-failures.ts';
import { createNamedMutex } from '../../infra/queues.ts';
import { packJson, unpackJson } from '../../infra/packed-json.ts';
import { onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { CatalogContext } from '../schedules.ts';
import { failingChanges } from './closed-packages.ts';
import { applyStep, type Step } from './steps.ts';

type Context = CatalogContext & { logger: Logger };

const LOOK_EVERY_MS = 5 * SECOND;
/** Far longer than a read takes, which must notice a change that began and ended under it. */
const KEEP_FINISHED_MS = HOUR;
const WAIT_FOR_READS = { mostMs: 5 * SECOND, lookEveryMs: 5 };

/** The changes whose steps this process is storing. Other steps without a decision were abandoned. */
const undecided = new Set<string>();
/** This process's reads that are past their first attempt. */
const repeatingReads = new Set<Promise<unknown>>();
const inTurn = createNamedMutex();

/** Stores the steps under a new id. They count for nothing unless `decide` commits a call of `decideChange`. */
export async function storeSteps<Result>(
  db: Queryable,
  steps: Step[],
  decide: (changeId: string) => Promise<Result>,
): Promise<Result> {
  const changeId = newId('chg');
  undecided.add(changeId);
  try {
    for (const [position, step] of steps.entries()) {
      const packed = await packJson(step);
      await db.query(sql`INSERT INTO long_change_step VALUES (${changeId}, ${position}, ${packed})`);
    }
    return await decide(changeId);
  } finally {
    undecided.delete(changeId);
  }
}

/** Closes the packages to other changes until this one is finished. The caller has locked them. */
export async function decideChange(tx: Transaction, changeId: string, packageIds: string[], now: Date): Promise<void> {
  // Readers compare the highest number, so changes must be committed in the order of their numbers.
  await tx.query(sql`SELECT pg_advisory_xact_lock(hashtextextended('long change numbers', 0))`);
  const longAgo = new Date(now.getTime() - KEEP_FINISHED_MS);
  await tx.query(sql`DELETE FROM long_change WHERE is_finished AND decided_at < ${longAgo}`);
  await tx.query(sql`
    INSERT INTO long_change (change_id, package_ids, decided_at) VALUES (${changeId}, ${packageIds}, ${now})`);
}

/** Any number of callers, in any process, may do this at once. */
export function finishChange(context: CatalogContext, changeId: string, stopping?: AbortSignal): Promise<void> {
  const { db } = context;
  async function takeSteps(): Promise<void> {
    try {
      while (!stopping?.aborted) {
        const isUnfinished = await db.transaction((tx) => takeNextStep(context, tx, changeId));
        failingChanges.delete(changeId);
        if (!isUnfinished) return;
        await db.giveWay?.();
      }
    } catch (error) {
      failingChanges.add(changeId);
      throw error;
    }
  }
  return runAsBackground(() => inTurn(changeId, takeSteps));
}

async function takeNextStep({ schedules, clock }: CatalogContext, tx: Transaction, changeId: string): Promise<boolean> {
  const [change] = await tx.query<{ decided_at: string }>(
    sql`SELECT decided_at FROM long_change WHERE change_id = ${changeId} AND NOT is_finished FOR UPDATE`,
  );
  if (!change) return false;
  const [next] = await tx.query<{ packed: string }>(sql`
    DELETE FROM long_change_step
    WHERE change_id = ${changeId} AND position = (SELECT min(position) FROM long_change_step WHERE change_id = ${changeId})
    RETURNING encode(packed, 'base64') AS packed`);
  if (!next) {
    await tx.query(sql`UPDATE long_change SET is_finished = true WHERE change_id = ${changeId}`);
    return false;
  }
  // A step that a power cut loses is taken again, so its commit need not wait for the disk.
  await tx.query(sql`SET LOCAL synchronous_commit = off`);
  // Fills `held_by` in what the step's triggers add to mirror_queue.
  await tx.query(sql`SELECT set_config('crawlbook.long_change', ${changeId}, true)`);
  const step = unpackJson(next.packed) as Step;
  // The samples can be removed without a trace meanwhile.
  const found = await tx.query(sql`SELECT FROM strategy_package WHERE package_id = ${step.package_id}`);
  if (found.length > 0) await applyStep({ tx, schedules, clock, now: new Date(change.decided_at) }, step);
  return true;
}

/** The number of the latest long change, of one package or of any, and those that are unfinished. */
async function findLongChanges(db: Queryable, packageId?: string): Promise<{ latest: number; unfinished: string[] }> {
  return onlyRow(
    await db.query(sql`
      SELECT coalesce(max(number), 0) AS latest,
        coalesce(array_agg(change_id ORDER BY number) FILTER (WHERE NOT is_finished), '{}') AS unfinished
      FROM long_change WHERE ${packageId === undefined ? sql`true` : sql`${packageId}::text = ANY (package_ids)`}`),
  );
}

/** Waits for the long changes of one package, or of all. Gives the number of the latest. */
export async function waitForLongChanges(context: Context, packageId: string | undefined): Promise<number> {
  const { latest, unfinished } = await runAsBackground(() => findLongChanges(context.db, packageId));
  for (const changeId of unfinished) {
    try {
      await finishChange(context, changeId);
    } catch (err) {
      // A change that cannot go on, as on a full disk, must not take every other package's pages with it.
      if (packageId !== undefined) throw err;
      context.logger.warn({ err, changeId }, 'Answering beside a long change that cannot be finished');
    }
  }
  return latest;
}

/** Reads when no long change is half made, and reads again if one began meanwhile. */
export async function readWhole<Result>(
  context: Context,
  packageId: string | undefined,
  read: () => Promise<Result>,
): Promise<Result> {
  async function repeatIfOvertaken(before: number, result: Result): Promise<Result> {
    const after = await waitForLongChanges(context, packageId);
    return after === before ? result : repeatIfOvertaken(after, await read());
  }
  const repeating = repeatIfOvertaken(await waitForLongChanges(context, packageId), await read());
  repeatingReads.add(repeating);
  return repeating.finally(() => repeatingReads.delete(repeating));
}

/** Call it between changes that follow one another. Each would make a slow read begin again, until the last has ended. */
export async function letRepeatedReadsEnd(clock: Clock): Promise<void> {
  const reads = [...repeatingReads];
  const end = clock.now().getTime() + WAIT_FOR_READS.mostMs;
  while (reads.some((read) => repeatingReads.has(read)) && clock.now().getTime() < end) {
    await sleep(WAIT_FOR_READS.lookEveryMs);
  }
}

/** Finishes the changes that a crash or an outage interrupted. One that fails stops no other, and shows in monitoring. */
export function finishInterruptedChanges(context: CatalogContext, stopping: AbortSignal): Promise<void> {
  return attemptJob(context, 'long_change', stopping, async () => {
    const failures: unknown[] = [];
    for (const changeId of (await findLongChanges(context.db)).unfinished) {
      await finishChange(context, changeId, stopping).catch((error: unknown) => failures.push(error));
    }
    if (failures.length > 0) throw failures[0];
  });
}

/** Also drops the steps of the changes that were never decided. */
export function startFinishingChanges(context: Context): BackgroundLoop {
  const { db, logger } = context;
  return startLoop({ name: 'long changes', idleMs: LOOK_EVERY_MS, logger }, async (stopping) => {
    const stored = await db.query<{ change_id: string }>(sql`SELECT DISTINCT change_id FROM long_change_step`);
    for (const { change_id } of stored) {
      if (undecided.has(change_id)) continue;
      await db.query(sql`
        DELETE FROM long_change_step
        WHERE change_id = ${change_id} AND NOT EXISTS (SELECT FROM long_change WHERE change_id = ${change_id})`);
    }
    await finishInterruptedChanges(context, stopping);
    return false;
  });
}
