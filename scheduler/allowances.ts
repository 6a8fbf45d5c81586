import { PRIORITIES, type Platform, type Priority } from '../core/vocabulary.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { isCoolingDown, remainingBudget } from './platform-control.ts';
import { countDueToday, loadPlatforms } from './platform-store.ts';

interface Allowance {
  platform: Platform;
  priority: Priority;
  rank: number;
  /** How many new tasks may start. Retries are not limited. */
  new_tasks: number;
}

/**
 * What one lease call may hand out. A platform that cools down gets nothing, and under a budget a priority gets only
 * what is left once every higher one has all that it is due today.
 */
export async function findAllowances(
  tx: Transaction,
  platforms: Platform[],
  limit: number,
  now: Date,
): Promise<Allowance[]> {
  const controls = await loadPlatforms(tx, now);
  const allowances: Allowance[] = [];
  for (const platform of platforms) {
    if (isCoolingDown(controls[platform], now)) continue;
    const budget = remainingBudget(controls[platform]);
    const dueToday = budget ? await countDueToday(tx, platform, now, budget) : null;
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
