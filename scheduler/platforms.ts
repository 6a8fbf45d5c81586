import { isDeepStrictEqual } from 'node:util';
import { businessDayOf } from '../core/calendar.ts';
import type { PlatformChange, PlatformStatus } from '../core/contracts/platforms.ts';
import type { Actor } from '../core/roles.ts';
import { PLATFORMS, PRIORITIES, type Platform, type Priority } from '../core/vocabulary.ts';
import type { Queryable, Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { recordAudit } from '../people/audit.ts';
import { countDueToday } from './due-tasks.ts';
import {
  endCooldown,
  isCoolingDown,
  isFrozen,
  remainingBudget,
  setFrozen,
  type PlatformControl,
} from './platform-control.ts';
import { listRefusals } from './refused-accounts.ts';
import { changeSchedules, type SchedulerContext } from './schedule-lock.ts';
import { loadGuards, silencesOf, switchGuard } from './silence-guard.ts';

type PlatformControls = Record<Platform, PlatformControl>;

export async function loadPlatforms(db: Queryable, now: Date): Promise<PlatformControls> {
  const rows = await db.query<PlatformControl>(sql`
    SELECT control.*, coalesce(usage.task_count, 0) AS task_count_today
    FROM platform_control control
    LEFT JOIN platform_usage usage
      ON usage.platform = control.platform AND usage.business_day = ${businessDayOf(now)}`);
  return Object.fromEntries(rows.map((row) => [row.platform, row])) as PlatformControls;
}

/** The caller holds the schedule lock. */
export async function savePlatforms(tx: Transaction, controls: PlatformControl[]): Promise<void> {
  await tx.query(sql`
    UPDATE platform_control control SET
      daily_task_budget = saved.daily_task_budget,
      ladder_frozen_at = saved.ladder_frozen_at, ladder_thawed_at = saved.ladder_thawed_at,
      cooldown_level = saved.cooldown_level, cooldown_started_at = saved.cooldown_started_at,
      cooldown_until = saved.cooldown_until
    FROM json_populate_recordset(NULL::platform_control, ${JSON.stringify(controls)}::text::json) saved
    WHERE control.platform = saved.platform AND control IS DISTINCT FROM saved`);
}

export async function listPlatforms({ db, clock }: SchedulerContext): Promise<PlatformStatus[]> {
  const now = clock.now();
  const controls = await loadPlatforms(db, now);
  return Promise.all(PLATFORMS.map((platform) => statusOf(db, controls[platform], now)));
}

export function changePlatform(
  context: SchedulerContext,
  actor: Actor,
  platform: Platform,
  change: PlatformChange,
): Promise<PlatformStatus> {
  return changeSchedules(context, async (tx, now) => {
    const control = (await loadPlatforms(tx, now))[platform];
    const before_value = settingsOf(control, now);
    if (change.daily_task_budget !== undefined) control.daily_task_budget = change.daily_task_budget;
    if (change.is_ladder_frozen !== undefined) setFrozen(control, change.is_ladder_frozen, now);
    if (change.cooldown_until === null) endCooldown(control);
    await savePlatforms(tx, [control]);

    const after_value = settingsOf(control, now);
    if (!isDeepStrictEqual(before_value, after_value)) {
      const scope = { actor: actor.name, at: now, package_id: null };
      await recordAudit(tx, scope, [{ action: 'platform.update', before_value, after_value }]);
    }
    return statusOf(tx, control, now);
  });
}

export function changeGuard(
  context: SchedulerContext,
  actor: Actor,
  platform: Platform,
  is_enabled: boolean,
): Promise<PlatformStatus> {
  return changeSchedules(context, async (tx, now) => {
    await switchGuard(tx, actor, { platform, is_enabled }, now);
    return statusOf(tx, (await loadPlatforms(tx, now))[platform], now);
  });
}

const settingsOf = (control: PlatformControl, now: Date) => ({
  platform: control.platform,
  daily_task_budget: control.daily_task_budget,
  is_ladder_frozen: isFrozen(control),
  cooldown_until: isCoolingDown(control, now) ? control.cooldown_until : null,
});

async function statusOf(db: Queryable, control: PlatformControl, now: Date): Promise<PlatformStatus> {
  const guard = (await loadGuards(db))[control.platform];
  return {
    ...settingsOf(control, now),
    is_guard_enabled: guard.is_enabled,
    silences: silencesOf(guard),
    ladder_frozen_at: isFrozen(control) ? control.ladder_frozen_at : null,
    task_count_today: control.task_count_today,
    remaining_budget: remainingBudget(control),
    due_today: await countDueToday(db, control.platform, now),
    refusal: (await listRefusals(db)).find(({ platform }) => platform === control.platform) ?? null,
  };
}

export interface Allowance {
  platform: Platform;
  priority: Priority;
  rank: number;
  /** How many new tasks may start. Retries are not limited. */
  new_tasks: number;
}

/**
 * What one lease call may hand out. A platform that is cooling down gets nothing. Under a daily budget, all that
 * higher priorities are still due today is reserved for them, and a lower one gets the rest.
 */
export async function findAllowances(
  db: Queryable,
  platforms: Platform[],
  limit: number,
  now: Date,
): Promise<Allowance[]> {
  const controls = await loadPlatforms(db, now);
  const allowances: Allowance[] = [];
  for (const platform of platforms) {
    if (isCoolingDown(controls[platform], now)) continue;
    const budget = remainingBudget(controls[platform]);
    const dueToday = budget ? await countDueToday(db, platform, now, budget) : null;
    let left = budget ?? limit;
    for (const [rank, priority] of PRIORITIES.entries()) {
      allowances.push({ platform, priority, rank, new_tasks: Math.min(left, limit) });
      left = Math.max(0, left - (dueToday?.[priority] ?? 0));
    }
  }
  return allowances;
}

/** Sample tasks reach no platform, so no budget or cool-down holds them. */
export const sampleAllowances = (platforms: Platform[], limit: number): Allowance[] =>
  platforms.flatMap((platform) => PRIORITIES.map((priority, rank) => ({ platform, priority, rank, new_tasks: limit })));
