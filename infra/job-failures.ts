import type { JobFailure } from '../core/contracts/maintenance.ts';
import { messageOf } from '../core/errors.ts';
import { toStorableText } from '../core/text.ts';
import { StoreDownError } from './outage.ts';
import type { Queryable } from './postgres/database.ts';
import { sql } from './postgres/sql.ts';
import type { Stores } from './stores.ts';

export const JOBS = ['rebuild', 'retention', 'long_change'] as const;
type Job = (typeof JOBS)[number];

const MOST_CHARACTERS = 1000;

/** Null unless the job's latest attempt failed. */
export async function readFailure(db: Queryable, job: Job): Promise<JobFailure | null> {
  const [failure] = await db.query<JobFailure>(
    sql`SELECT message, attempt_count, failing_since FROM job_failure WHERE job = ${job}`,
  );
  return failure ?? null;
}

export async function forgetFailure(db: Queryable, job: Job): Promise<void> {
  await db.query(sql`DELETE FROM job_failure WHERE job = ${job}`);
}

/** A failure stays on record until an attempt succeeds. It is thrown on, for the caller's loop to log and retry. */
export async function attemptJob(
  { db, clock }: Pick<Stores, 'db' | 'clock'>,
  job: Job,
  signal: AbortSignal,
  work: () => Promise<unknown>,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    const record = sql`
      INSERT INTO job_failure (job, message, attempt_count, failing_since)
      VALUES (${job}, ${describe(error)}, 1, ${clock.now()})
      ON CONFLICT (job) DO UPDATE SET message = excluded.message, attempt_count = job_failure.attempt_count + 1`;
    // If Postgres is what failed, the first error says more.
    if (!signal.aborted) await db.query(record).catch(() => undefined);
    throw error;
  }
  await forgetFailure(db, job);
}

// Users see this text, so it leaves out the server's address. The log has that.
const describe = (error: unknown): string =>
  error instanceof StoreDownError
    ? `The store ${error.store} does not answer.`
    : toStorableText(messageOf(error).slice(0, MOST_CHARACTERS));
