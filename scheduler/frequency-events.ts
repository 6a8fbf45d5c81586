import { z } from 'zod';
import { requirePackage } from '../catalog/packages/read-packages.ts';
import { fingerprintOf, refuseIfSelectionChanged } from '../catalog/sources/match-sources.ts';
import { spanOf, startOfDay, toBusinessTime } from '../core/calendar.ts';
import { DAY } from '../core/clock.ts';
import { groupBy } from '../core/collections.ts';
import { idText } from '../core/contracts/common.ts';
import {
  MAX_LISTED_REVERSIONS,
  TAKE_BACK_REASONS,
  type FrequencyEvent,
  type FrequencyEventQuery,
  type RevertRequest,
  type RevertResult,
  type TakeBackReason,
} from '../core/contracts/frequency-events.ts';
import { readPageToken, toPage, type Page } from '../core/contracts/page-token.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { retimedRunAt, stepPeriod, type Yield } from '../core/ladder.ts';
import type { Actor } from '../core/roles.ts';
import type { SchedulePeriod } from '../core/vocabulary.ts';
import { chunksOf } from '../infra/batches.ts';
import { anyCasePattern, type Database, type Queryable, type Transaction } from '../infra/postgres/database.ts';
import { allOf, longStatement, sql } from '../infra/postgres/sql.ts';
import { recordAudit, type AuditEntry } from '../people/audit.ts';
import { changeSchedules, type SchedulerContext } from './schedule-lock.ts';
import type { NewFrequencyEvent } from './transitions.ts';

const revertPeriodsSql = longStatement<{ reversions: string; actor: string; now: Date }>('scheduler/revert-periods');

const sortKey = z.tuple([z.int().min(0).max(Date.UTC(9999, 0)), idText]);

/** Newest first. */
export async function listFrequencyEvents(
  db: Database,
  packageId: string,
  { page_size, page_token, keyword, platform, from, to, reason, reason_code, source_id }: FrequencyEventQuery,
): Promise<Page<FrequencyEvent>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, sortKey);
  const [start, end] = spanOf({ from, to });
  const wantedReason = reason_code ?? reason;
  const rows = await db.query<FrequencyEvent>(sql`
    SELECT event.frequency_event_id, event.package_id, event.source_type, event.source_id, named.label AS source_label,
      named.platform, event.run_id, event.old_schedule_period, event.new_schedule_period, event.reason_code,
      event.business_pass_count, event.rule_version, event.triggered_by, event.next_run_at, event.created_at
    FROM frequency_event event
    CROSS JOIN LATERAL (SELECT label, platform FROM source WHERE source_id = event.source_id LIMIT 1) named
    WHERE ${allOf(
      sql`event.package_id = ${packageId}`,
      after && sql`(event.created_at, event.frequency_event_id) < (${new Date(after[0])}, ${after[1]}::text)`,
      keyword && sql`named.label ~ ${anyCasePattern(keyword)}`,
      platform && sql`named.platform = ${platform}`,
      start && sql`event.created_at >= ${start}`,
      end && sql`event.created_at < ${end}`,
      wantedReason && sql`event.reason_code = ${wantedReason}`,
      source_id && sql`event.source_id = ${source_id}`,
    )}
    ORDER BY event.created_at DESC, event.frequency_event_id DESC
    LIMIT ${page_size + 1}`);
  return toPage(rows, page_size, (event) => [Date.parse(event.created_at), event.frequency_event_id]);
}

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

export type Reversion = RevertResult['changes'][number] & {
  rule_version: string;
  open_task_id: string | null;
  last_scheduled_at: string;
  consecutive_low_yield_runs: number;
  undone_event_ids: string[];
};

/** Writes each reversion with its event and its audit entry. The caller holds the schedule lock. */
export async function saveReversions(
  tx: Transaction,
  reversions: Reversion[],
  { actor, reason, now }: { actor: string; reason: 'REVERT' | TakeBackReason; now: Date },
): Promise<void> {
  for (const chunk of chunksOf(reversions)) {
    const changes = chunk.map((reversion) => ({ ...reversion, frequency_event_id: newId('fev'), reason_code: reason }));
    await tx.query(revertPeriodsSql({ reversions: JSON.stringify(changes), actor, now }));
    await auditPeriodChanges(tx, { actor, at: now, action: 'source.revert_period' }, changes);
  }
}

/** Gives sources back the period that they had before the ladder moved them in a time span. */
export async function revertPeriods(
  context: SchedulerContext,
  actor: Actor,
  request: RevertRequest,
): Promise<RevertResult> {
  const { db, clock } = context;
  if (request.package_id) await requirePackage(db, request.package_id);
  const span = { ...request, to: request.to ?? toBusinessTime(clock.now()) };
  const reversions = request.dry_run
    ? await findReversions(db, span, clock.now())
    : await changeSchedules(context, async (tx, now) => {
        const changes = await findReversions(tx, span, now);
        refuseIfSelectionChanged(changes.map(outcomeOf), request.fingerprint);
        await saveReversions(tx, changes, { actor: actor.name, reason: 'REVERT', now });
        return changes;
      });
  return {
    dry_run: request.dry_run,
    to: span.to,
    fingerprint: fingerprintOf(reversions.map(outcomeOf)),
    source_count: reversions.length,
    changes: reversions.slice(0, MAX_LISTED_REVERSIONS),
  };
}

export const outcomeOf = ({ source_id, new_schedule_period }: Reversion): string =>
  `${source_id} ${new_schedule_period}`;

/** For each source, its first automatic change in the span that was neither reverted nor followed by a manual one. */
async function findReversions(db: Queryable, request: RevertRequest & { to: string }, now: Date): Promise<Reversion[]> {
  const { from, to, platform, package_id } = request;
  const [start, end] = [boundsOf(from).start, boundsOf(to).end];
  if (start >= end) throw new AppError('invalid', 'INVALID_RANGE', `"from" (${from}) is after "to" (${to}).`);
  const rows = await db.query<Reversion & { standing_moves: Yield[] | null }>(sql`
    SELECT policy.package_id, policy.source_type, policy.source_id, policy.platform, policy.rule_version,
      policy.schedule_period AS old_schedule_period, first.old_schedule_period AS new_schedule_period,
      policy.next_run_at, policy.open_task_id, 0 AS consecutive_low_yield_runs,
      ARRAY(
        SELECT frequency_event_id FROM frequency_event
        WHERE source_id = policy.source_id AND reason_code IN ('LOW_YIELD', 'HIGH_YIELD')
          AND (created_at, frequency_event_id) >= (first.created_at, first.frequency_event_id)
      ) AS undone_event_ids,
      CASE WHEN later.has_take_back THEN later.standing_moves END AS standing_moves,
      (SELECT max(scheduled_at) FROM task WHERE source_id = policy.source_id) AS last_scheduled_at,
      (SELECT label FROM source WHERE source_id = policy.source_id LIMIT 1) AS source_label
    FROM (
      SELECT DISTINCT ON (source_id) *
      FROM frequency_event event
      WHERE reason_code IN ('LOW_YIELD', 'HIGH_YIELD') AND NOT is_reverted
        AND created_at >= ${start} AND created_at < ${end} AND ${allOf(package_id && sql`package_id = ${package_id}`)}
        AND NOT EXISTS (
          SELECT FROM frequency_event manual
          WHERE manual.source_id = event.source_id AND manual.reason_code = 'MANUAL'
            AND (manual.created_at, manual.frequency_event_id) > (event.created_at, event.frequency_event_id)
        )
      ORDER BY source_id, created_at, frequency_event_id
    ) first
    JOIN schedule_policy policy USING (source_id)
    CROSS JOIN LATERAL (
      SELECT bool_or(reason_code = ANY (${[...TAKE_BACK_REASONS]}::text[])) AS has_take_back,
        array_agg(reason_code ORDER BY created_at DESC, frequency_event_id DESC)
          FILTER (WHERE reason_code IN ('LOW_YIELD', 'HIGH_YIELD') AND NOT is_reverted) AS standing_moves
      FROM frequency_event WHERE source_id = policy.source_id
        AND (created_at, frequency_event_id) >= (first.created_at, first.frequency_event_id)
    ) later
    WHERE policy.status IN ('pending', 'active', 'paused') AND NOT policy.is_period_locked
      AND (later.has_take_back OR policy.schedule_period <> first.old_schedule_period)
      AND ${allOf(platform && sql`policy.platform = ${platform}`)}
    ORDER BY policy.source_id`);
  return rows.flatMap(({ standing_moves, ...row }) => {
    // After a take-back, the period before the first change may hold slowing that is gone. So the moves are undone in turn.
    const period = standing_moves?.reduce(undoMove, row.old_schedule_period) ?? row.new_schedule_period;
    if (period === row.old_schedule_period) return [];
    const reversion = { ...row, new_schedule_period: period };
    return { ...reversion, next_run_at: planNextRun(reversion, now) };
  });
}

const undoMove = (period: SchedulePeriod, move: Yield): SchedulePeriod =>
  stepPeriod(period, move === 'LOW_YIELD' ? 'HIGH_YIELD' : 'LOW_YIELD');

/** All of a business day, or the millisecond of a time. */
function boundsOf(timeOrDay: string): { start: Date; end: Date } {
  const isTime = timeOrDay.includes('T');
  const start = isTime ? new Date(timeOrDay) : startOfDay(timeOrDay);
  return { start, end: new Date(start.getTime() + (isTime ? 1 : DAY)) };
}

export function planNextRun(reversion: Reversion, now: Date): string | null {
  const { next_run_at, last_scheduled_at, new_schedule_period, open_task_id } = reversion;
  const next = retimedRunAt(
    {
      planned: next_run_at === null ? null : Date.parse(next_run_at),
      period: new_schedule_period,
      lastScheduledAt: Date.parse(last_scheduled_at),
      hasOpenTask: open_task_id !== null,
    },
    now.getTime(),
  );
  return next === null ? null : toBusinessTime(next);
}
