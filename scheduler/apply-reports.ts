import { followAccountNames } from '../catalog/sources/write-sources.ts';
import { groupBy } from '../core/collections.ts';
import { deliveryOf } from '../core/report/delivery.ts';
import type { RunCounts } from '../core/report/funnel.ts';
import { findOwnershipFault, findQualityFault } from '../core/report/report-checks.ts';
import type { ReportHead } from '../core/report/run-report.ts';
import { toStorableText } from '../core/text.ts';
import type { LogRecord } from '../infra/log/log.ts';
import { readReport } from '../infra/log/read-report.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { recordAudit } from '../people/audit.ts';
import { notify } from '../people/notifications/inbox.ts';
import { loadAttempts, saveAttempts } from './attempt-store.ts';
import { auditPeriodChanges } from './frequency-events.ts';
import { completePackages } from './package-progress.ts';
import { sampleControl } from './platform-control.ts';
import { addYields, type RunYield } from './platform-yield.ts';
import { loadPlatforms, savePlatforms } from './platforms.ts';
import { containRefusals } from './refused-accounts.ts';
import { changeSchedules, type SchedulerContext } from './schedule-lock.ts';
import { loadGuards, saveGuard, watchListing } from './silence-guard.ts';
import {
  applyProgress,
  cancelIfOvertaken,
  type Attempt,
  type NewFrequencyEvent,
  type Policy,
  type Progress,
} from './transitions.ts';

const MAX_ERROR_CODE_LENGTH = 128;
const SYSTEM = 'system';

interface LiveReport {
  report: ReportHead & { counts: RunCounts };
  progress: Progress;
}

/** Applies a batch of the log to tasks and schedules. A report that the warehouse would quarantine is ignored. */
export async function applyReports(context: SchedulerContext, records: LogRecord[]): Promise<void> {
  const now = context.clock.now();
  const reports = records
    .flatMap((record) => readLiveReport(record, now) ?? [])
    .sort((a, b) => a.progress.receivedAt - b.progress.receivedAt);
  if (reports.length === 0) return;

  const policies = await changeSchedules(context, async (tx) => {
    const attemptsByRun = await loadAttempts(tx, [...new Set(reports.map(({ report }) => report.run_id))]);
    await followAccountNames(
      tx,
      reports.map(({ report }) => report).filter((report) => isNewRevision(report, attemptsByRun.get(report.run_id))),
    );
    const attempts = [...attemptsByRun.values()];
    const policies = [...new Set(attempts.map(({ policy }) => policy))];
    if (policies.length === 0) return [];
    const wereActive = policies.filter(({ status }) => status === 'active');
    const wereOpen = attempts.filter(({ task }) => task.closed_at === null);
    const platforms = await loadPlatforms(tx, now);
    const guards = await loadGuards(tx);
    const events: NewFrequencyEvent[] = [];
    const yields: RunYield[] = [];
    for (const { report, progress } of reports) {
      const attempt = attemptsByRun.get(report.run_id);
      if (attempt?.policy.source_id !== report.source_id || findOwnershipFault(report, attempt.policy)) continue;
      const { platform, is_sample } = attempt.policy;
      const outcomeBefore = attempt.lease.outcome;
      const isSilent = watchListing(guards[platform], attempt, progress);
      const event = applyProgress(
        attempt,
        progress,
        is_sample ? sampleControl(platform) : platforms[platform],
        isSilent,
      );
      if (event) events.push(event);
      const hasSucceeded = attempt.lease.outcome === 'succeeded' && outcomeBefore !== 'succeeded';
      if (hasSucceeded && !is_sample) yields.push({ platform, ...report.counts });
    }
    attempts.forEach(cancelIfOvertaken);
    await saveAttempts(tx, attempts, events);
    await savePlatforms(tx, Object.values(platforms));
    await addYields(tx, yields);
    const ended = wereOpen.filter(({ task }) => task.closed_at !== null);
    const paused = wereActive.filter(({ status }) => status === 'paused');
    await recordOutcomes(tx, now, events, await containRefusals(tx, ended, paused, now));
    for (const guard of Object.values(guards)) await saveGuard(tx, guard, now);
    return policies;
  });
  const completed = policies.filter(({ status }) => status === 'completed');
  await completePackages(context, [...new Set(completed.map(({ package_id }) => package_id))]);
}

const isNewRevision = (report: ReportHead, attempt: Attempt | undefined): boolean =>
  !attempt || (attempt.policy.source_id === report.source_id && report.revision > attempt.lease.revision);

/** All checks that need no lease, done before the lock is taken. */
function readLiveReport(record: LogRecord, now: Date): LiveReport | null {
  const { origin, received_at } = deliveryOf(record);
  if (origin !== 'live') return null;
  const { report } = readReport(record.value);
  if (!report || findQualityFault(report, received_at, undefined)) return null;
  return {
    report,
    progress: {
      revision: report.revision,
      status: report.status,
      errorCode: report.error_code ? toStorableText(report.error_code.slice(0, MAX_ERROR_CODE_LENGTH)) : null,
      candidateCount: report.counts.candidate_count,
      businessPassCount: report.counts.business_pass_count,
      // A producer sets a Kafka timestamp, and its wrong clock must not push a schedule into the far future.
      receivedAt: (received_at < now ? received_at : now).getTime(),
    },
  };
}

/** Audits what a batch of reports did, and tells owners of the accounts that it paused. */
async function recordOutcomes(
  tx: Transaction,
  at: Date,
  events: NewFrequencyEvent[],
  pausedAccounts: Policy[],
): Promise<void> {
  await auditPeriodChanges(tx, { actor: SYSTEM, at, action: 'source.auto_period' }, events);
  if (pausedAccounts.length === 0) return;

  const accounts = await tx.query<Record<'source_id' | 'package_id' | 'account_name' | 'error_code', string>>(sql`
    SELECT source_id, policy.package_id, label AS account_name, paused_reason AS error_code
    FROM schedule_policy policy JOIN source USING (source_id)
    WHERE source.source_id = ANY (${pausedAccounts.map(({ source_id }) => source_id)}::text[])`);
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
