// Keeps the ladder from learning from a broken crawler. core/silence.ts decides, and this file acts on it.
import { toBusinessTime } from '../core/calendar.ts';
import type { Silence } from '../core/contracts/platforms.ts';
import type { Actor } from '../core/roles.ts';
import { learn, newWatch, observe, oldestRunOfInterest, stopWatching } from '../core/silence.ts';
import type { Episode, Turn, Watch } from '../core/silence.ts';
import { PLATFORMS, type Platform, type SourceType } from '../core/vocabulary.ts';
import { onlyRow, type Queryable, type Transaction } from '../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../infra/postgres/sql.ts';
import { recordAudit } from '../people/audit.ts';
import { notify } from '../people/notifications/inbox.ts';
import { takeBackSlowing } from './take-back.ts';
import { isFirstListing, type Attempt, type Progress } from './transitions.ts';

const SYSTEM = 'system';

interface EmptyRun {
  run_number: number;
  run_id: string;
  source_type: SourceType;
  source_id: string;
  worker_id: string;
}

/** A row of silence_guard, and what has happened to it since it was loaded. */
export interface Guard {
  platform: Platform;
  is_enabled: boolean;
  watch: Watch;
  isChanged: boolean;
  emptyRuns: EmptyRun[];
  heldRunIds: string[];
  turns: Turn[];
}

export async function loadGuards(db: Queryable): Promise<Record<Platform, Guard>> {
  const rows = await db.query<Pick<Guard, 'platform' | 'is_enabled' | 'watch'>>('SELECT * FROM silence_guard');
  const guardOf = (platform: Platform): Guard => ({
    ...(rows.find((row) => row.platform === platform) ?? { platform, is_enabled: true, watch: newWatch() }),
    isChanged: false,
    emptyRuns: [],
    heldRunIds: [],
    turns: [],
  });
  return Object.fromEntries(PLATFORMS.map((platform) => [platform, guardOf(platform)])) as Record<Platform, Guard>;
}

const silenceOf = (platform: Platform, { worker_id, source_types, first_at, held_at }: Episode): Silence => ({
  platform,
  worker_id,
  source_types,
  silent_since: toBusinessTime(first_at),
  held_at: toBusinessTime(held_at),
});

export const silencesOf = ({ platform, watch }: Guard): Silence[] =>
  watch.episodes.map((episode) => silenceOf(platform, episode));

/** Shows the guard a report before it is applied, and gives whether the guard holds its run. */
export function watchListing(guard: Guard, attempt: Attempt, progress: Progress): boolean {
  const { lease, policy } = attempt;
  if (policy.is_sample || !isFirstListing(attempt, progress)) return false;
  const is_empty = progress.candidateCount === 0;
  if (!guard.is_enabled) {
    learn(policy, is_empty);
    return false;
  }
  const run = { source_type: policy.source_type, source_id: policy.source_id, worker_id: lease.worker_id };
  const listing = { ...run, is_empty, leased_at: Date.parse(lease.leased_at), at: progress.receivedAt };
  const { isHeld, turns } = observe(guard.watch, listing, policy);
  if (is_empty) guard.emptyRuns.push({ ...run, run_id: lease.run_id, run_number: guard.watch.last_empty_run });
  if (isHeld) guard.heldRunIds.push(lease.run_id);
  guard.turns.push(...turns);
  guard.isChanged = true;
  return isHeld;
}

/** Call it once the attempts are saved, under the schedule lock: it changes their schedules. */
export async function saveGuard(tx: Transaction, guard: Guard, now: Date): Promise<void> {
  const { platform, is_enabled, watch, isChanged, emptyRuns, heldRunIds, turns } = guard;
  if (!isChanged) return;
  const oldest = oldestRunOfInterest(watch);
  const kept = turns.length > 0 ? emptyRuns : emptyRuns.filter(({ run_number }) => run_number >= oldest);
  if (kept.length > 0) {
    await tx.query(sql`
      INSERT INTO empty_run (platform, run_number, run_id, source_type, source_id, worker_id)
      SELECT ${platform}, run_number, run_id, source_type, source_id, worker_id
      FROM json_populate_recordset(NULL::empty_run, ${JSON.stringify(kept)}::text::json)`);
  }
  if (heldRunIds.length > 0) await markSilent(tx, heldRunIds);
  for (const turn of turns) await carryOut(tx, platform, turn, now);
  await tx.query(sql`
    WITH forgotten AS (DELETE FROM empty_run WHERE platform = ${platform} AND run_number < ${oldest})
    INSERT INTO silence_guard (platform, is_enabled, watch)
    VALUES (${platform}, ${is_enabled}, ${JSON.stringify(watch)}::text::jsonb)
    ON CONFLICT (platform) DO UPDATE SET is_enabled = excluded.is_enabled, watch = excluded.watch`);
}

/** Turning it off releases its holds. The caller holds the schedule lock. */
export async function switchGuard(
  tx: Transaction,
  actor: Actor,
  { platform, is_enabled }: Pick<Guard, 'platform' | 'is_enabled'>,
  now: Date,
): Promise<void> {
  const guard = (await loadGuards(tx))[platform];
  if (guard.is_enabled === is_enabled) return;
  await recordAudit(tx, { actor: actor.name, at: now, package_id: null }, [
    {
      action: 'platform.update',
      before_value: { platform, is_guard_enabled: guard.is_enabled },
      after_value: { platform, is_guard_enabled: is_enabled },
    },
  ]);
  await saveGuard(tx, { ...guard, is_enabled, isChanged: true, turns: stopWatching(guard.watch, now.getTime()) }, now);
}

async function carryOut(tx: Transaction, platform: Platform, turn: Turn, now: Date): Promise<void> {
  const { worker_id, source_types, first_run } = turn.runs;
  const runs = sql`
    SELECT run_id, source_id FROM empty_run
    WHERE platform = ${platform} AND run_number BETWEEN ${first_run} AND ${turn.last_run}
      AND source_type = ANY (${source_types}::text[]) AND ${allOf(worker_id !== null && sql`worker_id = ${worker_id}`)}`;
  const { run_ids: runIds, ...counts } = onlyRow(
    await tx.query<{ run_ids: string[]; run_count: number; source_count: number }>(sql`
      SELECT coalesce(array_agg(run_id), '{}') AS run_ids, count(*) AS run_count,
        count(DISTINCT source_id) AS source_count
      FROM (${runs}) silent`),
  );
  if (turn.kind === 'hold') await markSilent(tx, runIds);
  const outcome =
    turn.kind === 'hold'
      ? {
          state: 'silent' as const,
          restored_count: (await takeBackSlowing(tx, { runIds, reason: 'CRAWLER_FAULT', actor: SYSTEM, now })).length,
        }
      : { state: turn.ending, rerun_count: turn.ending === 'guard_off' ? 0 : await runAgain(tx, runs, now) };
  if (turn.is_partial) return;

  const data = { ...silenceOf(platform, turn.episode), restored_count: null, rerun_count: null, ...counts, ...outcome };
  await notify(tx, { kind: 'platform_silent', package_id: null, at: now, data });
  const { state, silent_since, held_at, ...after_value } = data;
  await recordAudit(tx, { actor: SYSTEM, at: now, package_id: null }, [
    { action: turn.kind === 'hold' ? 'platform.hold' : 'platform.release', after_value },
  ]);
}

/** The next search of their sources then looks back past them. */
async function markSilent(tx: Transaction, runIds: string[]): Promise<void> {
  await tx.query(sql`
    UPDATE task SET is_silent = true
    WHERE task_id IN (SELECT task_id FROM run_lease WHERE run_id = ANY (${runIds}::text[])) AND NOT is_silent`);
}

/** Makes due the sources that have had no later task, and gives their number. */
async function runAgain(tx: Transaction, runs: Sql, now: Date): Promise<number> {
  const due = await tx.query(sql`
    UPDATE schedule_policy policy
    SET next_run_at = least(next_run_at, ${now}), leasable_at = least(leasable_at, ${now})
    FROM (${runs}) silent JOIN run_lease lease USING (run_id)
    WHERE policy.source_id = silent.source_id AND policy.status = 'active' AND policy.enabled
      AND policy.open_task_id IS NULL
      AND lease.task_id = (
        SELECT task_id FROM task WHERE source_id = silent.source_id ORDER BY scheduled_at DESC, task_id DESC LIMIT 1
      )
    RETURNING policy.source_id`);
  return due.length;
}
