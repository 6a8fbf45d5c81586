import { DAY } from './clock.ts';
import type { AttentionReason } from './contracts/packages.ts';

export const FAILED_TASKS_IN_A_ROW = 3;

export interface PackageHealth {
  firstRunAt: number | null;
  ingestRate7d: number | null;
  minIngestRate: number;
  /** Among the last three tasks that ended. */
  recentFailures: number;
}

/** Why a running package needs attention. In its first 24 hours it never does. */
export function attentionReasons(health: PackageHealth, now: Date): AttentionReason[] {
  if (health.firstRunAt === null || now.getTime() < health.firstRunAt + DAY) return [];
  const reasons: AttentionReason[] = [];
  if (health.ingestRate7d !== null && health.ingestRate7d < health.minIngestRate) reasons.push('LOW_INGEST_RATE');
  if (health.recentFailures >= FAILED_TASKS_IN_A_ROW) reasons.push('TASKS_FAILING');
  return reasons;
}
