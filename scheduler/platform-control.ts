// A platform's freeze and cool-down. These functions change the object that they are given, and do no I/O.
import { toBusinessTime } from '../core/calendar.ts';
import { HOUR } from '../core/clock.ts';
import { cooldownLength } from '../core/ladder.ts';
import type { Platform } from '../core/vocabulary.ts';

const COOLDOWN_FORGOTTEN_AFTER = HOUR;

/** A row of platform_control, with today's use. Times are ISO text. */
export interface PlatformControl {
  platform: Platform;
  daily_task_budget: number | null;
  task_count_today: number;
  ladder_frozen_at: string | null;
  ladder_thawed_at: string | null;
  cooldown_level: number;
  cooldown_started_at: string | null;
  cooldown_until: string | null;
}

/** A sample run reaches no platform, so it gets a control without limits, which is never saved. */
export const sampleControl = (platform: Platform): PlatformControl => ({
  platform,
  daily_task_budget: null,
  task_count_today: 0,
  ladder_frozen_at: null,
  ladder_thawed_at: null,
  cooldown_level: 0,
  cooldown_started_at: null,
  cooldown_until: null,
});

const timeOf = (text: string | null): number => (text === null ? -Infinity : Date.parse(text));

export const isFrozen = (control: PlatformControl): boolean =>
  control.ladder_frozen_at !== null && control.ladder_thawed_at === null;

/** Whether a report received at this time may not move the ladder, even if it is read only after the thaw. */
export const isFrozenFor = (control: PlatformControl, at: number): boolean =>
  isFrozen(control) || (timeOf(control.ladder_frozen_at) <= at && at < timeOf(control.ladder_thawed_at));

export function setFrozen(control: PlatformControl, shouldFreeze: boolean, now: Date): void {
  if (shouldFreeze === isFrozen(control)) return;
  if (shouldFreeze) control.ladder_frozen_at = toBusinessTime(now);
  control.ladder_thawed_at = shouldFreeze ? null : toBusinessTime(now);
}

export const isCoolingDown = (control: PlatformControl, now: Date): boolean =>
  now.getTime() < timeOf(control.cooldown_until);

// A run that was under way when the last cool-down began says nothing about whether that one helped.
const predatesCooldown = (control: PlatformControl, leasedAt: string): boolean =>
  Date.parse(leasedAt) <= timeOf(control.cooldown_started_at);

export function noteRateLimit(control: PlatformControl, leasedAt: string, at: number): void {
  if (predatesCooldown(control, leasedAt)) return;
  const isRepeat = at < timeOf(control.cooldown_until) + COOLDOWN_FORGOTTEN_AFTER;
  control.cooldown_level = isRepeat ? control.cooldown_level + 1 : 1;
  control.cooldown_started_at = toBusinessTime(at);
  control.cooldown_until = toBusinessTime(at + cooldownLength(control.cooldown_level));
}

export function noteSuccess(control: PlatformControl, leasedAt: string): void {
  if (!predatesCooldown(control, leasedAt)) control.cooldown_level = 0;
}

export function endCooldown(control: PlatformControl): void {
  control.cooldown_level = 0;
  control.cooldown_started_at = control.cooldown_until = null;
}

export const remainingBudget = ({ daily_task_budget, task_count_today }: PlatformControl): number | null =>
  daily_task_budget === null ? null : Math.max(0, daily_task_budget - task_count_today);
