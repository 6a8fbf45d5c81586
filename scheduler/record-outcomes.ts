import { recordAudit, type AuditEntry } from '../people/audit/record-audit.ts';
import { notify } from '../people/notifications/notify.ts';
import { groupBy } from '../core/group-by.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import type { NewFrequencyEvent, Policy } from './attempt.ts';

const SYSTEM = 'system';

type PeriodChange = Pick<
  NewFrequencyEvent,
  'package_id' | 'source_id' | 'old_schedule_period' | 'new_schedule_period' | 'reason_code' | 'rule_version'
> & { frequency_event_id: string };

export async function auditPeriodChanges(
  tx: Transaction,
  { actor, at, action }: { actor: string; at: Date; action: AuditEntry['action'] },
  changes: PeriodChange[],
): Promise<void> {
  for (const [package_id, ofPackage] of groupBy(changes, (change) => change.package_id)) {
    const entries = ofPackage.map(({ source_id, reason_code, rule_version, frequency_event_id, ...change }) => ({
      action,
      source_id,
      before_value: { schedule_period: change.old_schedule_period },
      after_value: { schedule_period: change.new_schedule_period, reason_code, rule_version, frequency_event_id },
    }));
    await recordAudit(tx, { actor, at, package_id }, entries);
  }
}

/** Audits what a batch of reports did, and tells owners of the accounts that it paused. */
export async function recordOutcomes(
  tx: Transaction,
  at: Date,
  events: NewFrequencyEvent[],
  pausedAccounts: Policy[],
): Promise<void> {
  await auditPeriodChanges(tx, { actor: SYSTEM, at, action: 'source.auto_period' }, events);
  if (pausedAccounts.length === 0) return;

  const accounts = await tx.query<{ source_id: string; package_id: string; account_name: string; error_code: string }>(
    `SELECT source_id, policy.package_id, label AS account_name, paused_reason AS error_code
     FROM schedule_policy policy JOIN source USING (source_id)
     WHERE source.source_id = ANY ($1::text[])`,
    [pausedAccounts.map(({ source_id }) => source_id)],
  );
  for (const [package_id, ofPackage] of groupBy(accounts, (account) => account.package_id)) {
    const entries = ofPackage.map(({ source_id, error_code }) => ({
      action: 'source.auto_pause' as const,
      source_id,
      before_value: { status: 'active' },
      after_value: { status: 'paused', paused_reason: error_code },
    }));
    await recordAudit(tx, { actor: SYSTEM, at, package_id }, entries);
  }
  for (const { package_id, ...data } of accounts) await notify(tx, { kind: 'account_paused', package_id, at, data });
}
