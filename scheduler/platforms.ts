import { isDeepStrictEqual } from 'node:util';
import { recordAudit } from '../people/audit/record-audit.ts';
import type { PlatformChange, PlatformStatus } from '../core/contracts/platforms.ts';
import type { Actor } from '../core/roles.ts';
import { PLATFORMS, type Platform } from '../core/vocabulary.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import {
  endCooldown,
  isCoolingDown,
  isFrozen,
  remainingBudget,
  setFrozen,
  type PlatformControl,
} from './platform-control.ts';
import { countDueToday, loadPlatforms, savePlatforms } from './platform-store.ts';
import { changeSchedules, type SchedulerContext } from './schedule-lock.ts';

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

const settingsOf = (control: PlatformControl, now: Date) => ({
  platform: control.platform,
  daily_task_budget: control.daily_task_budget,
  is_ladder_frozen: isFrozen(control),
  cooldown_until: isCoolingDown(control, now) ? control.cooldown_until : null,
});

async function statusOf(db: Queryable, control: PlatformControl, now: Date): Promise<PlatformStatus> {
  return {
    ...settingsOf(control, now),
    ladder_frozen_at: isFrozen(control) ? control.ladder_frozen_at : null,
    task_count_today: control.task_count_today,
    remaining_budget: remainingBudget(control),
    due_today: await countDueToday(db, control.platform, now),
  };
}
