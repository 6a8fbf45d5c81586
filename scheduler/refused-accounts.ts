// Keeps a platform-wide refusal from pausing every account. core/refusals.ts decides, and this file acts on it.
import { DAY } from '../core/clock.ts';
import { groupBy } from '../core/collections.ts';
import type { RefusalEpisode } from '../core/contracts/platforms.ts';
import { findRefusal, UNREACHABLE, type AccountEnding } from '../core/refusals.ts';
import type { Platform } from '../core/vocabulary.ts';
import type { Queryable, Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { recordAudit } from '../people/audit.ts';
import { notify } from '../people/notifications/inbox.ts';
import type { Attempt, Policy } from './transitions.ts';

const MOST_TASKS_READ = 1000;
/** Longer than the slowest period. */
const FORGOTTEN_AFTER = 31 * DAY;

export const listRefusals = (db: Queryable): Promise<RefusalEpisode[]> =>
  db.query('SELECT platform, worker_ids, refused_since FROM refusal_episode');

/**
 * Takes the saved attempts whose tasks have just ended, and the accounts that they paused. Gives those that stay paused.
 * The caller holds the schedule lock.
 */
export async function containRefusals(
  tx: Transaction,
  ended: Attempt[],
  justPaused: Policy[],
  now: Date,
): Promise<Policy[]> {
  const ofAccounts = ended.filter(({ policy }) => policy.source_type === 'account' && !policy.is_sample);
  if (ofAccounts.length === 0) return justPaused;
  const episodes = await listRefusals(tx);
  const unannounced = new Set(justPaused.map(({ source_id }) => source_id));
  const spared = new Set<string>();
  for (const [platform, attempts] of groupBy(ofAccounts, ({ policy }) => policy.platform)) {
    const isUnderWay = episodes.some((episode) => episode.platform === platform);
    if (!isUnderWay && !attempts.some(({ task }) => UNREACHABLE.has(task.error_code))) continue;
    const refusal = findRefusal(await readEndings(tx, platform, [...unannounced], now), isUnderWay);
    if (!refusal) {
      if (isUnderWay) await tx.query(sql`DELETE FROM refusal_episode WHERE platform = ${platform}`);
      continue;
    }
    const { worker_ids, accounts } = refusal;
    for (const { source_id } of accounts) spared.add(source_id);
    const resumed_count = await spare(tx, accounts, now);
    const refused_since = accounts.map(({ closed_at }) => closed_at).reduce((a, b) => (a < b ? a : b));
    await tx.query(sql`
      INSERT INTO refusal_episode (platform, worker_ids, refused_since)
      VALUES (${platform}, ${worker_ids}::text[], ${refused_since}::text::timestamptz)
      ON CONFLICT (platform) DO UPDATE SET worker_ids = excluded.worker_ids`);
    if (isUnderWay) continue;
    const data = { platform, worker_ids, refused_since, account_count: accounts.length, resumed_count };
    await notify(tx, { kind: 'accounts_refused', package_id: null, at: now, data });
  }
  return justPaused.filter(({ source_id }) => !spared.has(source_id));
}

/** In the order of first leases. By their ends, failures would bunch up, because their retries make them late. */
function readEndings(tx: Transaction, platform: Platform, justPaused: string[], now: Date): Promise<AccountEnding[]> {
  return tx.query(sql`
    WITH ending AS (
      SELECT *, task_id = max(task_id) OVER (PARTITION BY source_id) AS is_latest FROM (
        SELECT task_id, source_id, status, error_code, closed_at FROM task
        WHERE platform = ${platform} AND source_type = 'account' AND closed_at IS NOT NULL
        ORDER BY task_id DESC LIMIT ${MOST_TASKS_READ}
      ) ended
      WHERE closed_at > ${new Date(now.getTime() - FORGOTTEN_AFTER)}
        AND (status = 'succeeded' OR error_code = ANY (${[...UNREACHABLE]}::text[]))
    )
    SELECT source_id, ending.status <> 'succeeded' AS is_refused, is_latest, ending.closed_at,
      policy.paused_reason IS NOT NULL AND source_id <> ALL (${justPaused}::text[]) AS is_paused,
      (
        SELECT CASE WHEN min(worker_id) = max(worker_id) THEN min(worker_id) END
        FROM run_lease WHERE task_id = ending.task_id AND (ending.status <> 'succeeded' OR outcome = 'succeeded')
      ) AS worker_id
    FROM ending JOIN schedule_policy policy USING (source_id)
    WHERE NOT policy.is_sample AND policy.status <> 'deleted'
      -- An address that has never worked is more likely mistyped than refused.
      AND (
        ending.error_code IS DISTINCT FROM 'NOT_FOUND'
        OR EXISTS (SELECT FROM task WHERE source_id = ending.source_id AND status = 'succeeded')
      )
    ORDER BY ending.task_id DESC`);
}

/** Starts the accounts' counts over and lifts the scheduler's own pauses. Gives how many were known to be paused. */
async function spare(tx: Transaction, accounts: AccountEnding[], now: Date): Promise<number> {
  const changed = await tx.query<Record<'source_id' | 'package_id', string> & { paused_reason: string | null }>(sql`
    UPDATE schedule_policy policy SET
      consecutive_unreachable_tasks = 0, paused_reason = NULL,
      status = CASE WHEN before.paused_reason IS NULL THEN before.status ELSE 'active' END
    FROM schedule_policy before
    WHERE policy.source_id = before.source_id AND before.consecutive_unreachable_tasks > 0
      AND before.source_id = ANY (${accounts.map(({ source_id }) => source_id)}::text[])
    RETURNING policy.source_id, policy.package_id, before.paused_reason`);
  const werePaused = new Set(accounts.flatMap(({ source_id, is_paused }) => (is_paused ? source_id : [])));
  const resumed = changed.filter(({ source_id }) => werePaused.has(source_id));
  for (const [package_id, ofPackage] of groupBy(resumed, (account) => account.package_id)) {
    const entries = ofPackage.map(({ source_id, paused_reason }) => ({
      action: 'source.resume' as const,
      source_id,
      before_value: { status: 'paused', paused_reason },
      after_value: { status: 'active' },
    }));
    await recordAudit(tx, { actor: 'system', at: now, package_id }, entries);
  }
  return resumed.length;
}
