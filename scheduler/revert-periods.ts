import { requirePackage } from '../catalog/packages/require-package.ts';
import { fingerprintOf, refuseIfSelectionChanged } from '../catalog/selection.ts';
import { startOfDay, toBusinessTime } from '../core/business-day.ts';
import { DAY } from '../core/clock.ts';
import { MAX_LISTED_REVERSIONS, type RevertRequest, type RevertResult } from '../core/contracts/frequency-events.ts';
import { AppError } from '../core/errors.ts';
import { newId } from '../core/ids.ts';
import { nextRunAt } from '../core/ladder.ts';
import type { Actor } from '../core/roles.ts';
import type { Queryable } from '../infra/postgres/database.ts';
import { statement } from '../infra/sql-files.ts';
import { auditPeriodChanges } from './record-outcomes.ts';
import { changeSchedules, type SchedulerContext } from './schedule-lock.ts';

const FIND_REVERSIONS = statement('postgres', 'scheduler/find-reversions');
const REVERT_PERIODS = statement('postgres', 'scheduler/revert-periods');

type Reversion = RevertResult['changes'][number] & {
  rule_version: string;
  open_task_id: string | null;
  last_scheduled_at: string;
};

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
        const changes = (await findReversions(tx, span, now)).map((reversion) => ({
          ...reversion,
          frequency_event_id: newId('fev'),
          reason_code: 'REVERT' as const,
        }));
        refuseIfSelectionChanged(changes.map(outcomeOf), request.fingerprint);
        await tx.query(REVERT_PERIODS, [JSON.stringify(changes), actor.name, now]);
        await auditPeriodChanges(tx, { actor: actor.name, at: now, action: 'source.revert_period' }, changes);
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

const outcomeOf = ({ source_id, new_schedule_period }: Reversion): string => `${source_id} ${new_schedule_period}`;

async function findReversions(db: Queryable, request: RevertRequest & { to: string }, now: Date): Promise<Reversion[]> {
  const { from, to, platform = null, package_id = null } = request;
  const [start, end] = [spanOf(from).start, spanOf(to).end];
  if (start >= end) throw new AppError('invalid', 'INVALID_RANGE', `"from" (${from}) is after "to" (${to}).`);
  const rows = await db.query<Reversion>(FIND_REVERSIONS, [start, end, platform, package_id]);
  return rows.map((row) => ({ ...row, next_run_at: planNextRun(row, now) }));
}

/** All of a business day, or the millisecond of a time. */
function spanOf(timeOrDay: string): { start: Date; end: Date } {
  const isTime = timeOrDay.includes('T');
  const start = isTime ? new Date(timeOrDay) : startOfDay(timeOrDay);
  return { start, end: new Date(start.getTime() + (isTime ? 1 : DAY)) };
}

function planNextRun(reversion: Reversion, now: Date): string | null {
  const { next_run_at, last_scheduled_at, new_schedule_period, open_task_id } = reversion;
  const isDue = next_run_at !== null && Date.parse(next_run_at) <= now.getTime();
  if (isDue && open_task_id === null) return next_run_at;
  const next = nextRunAt(Date.parse(last_scheduled_at), new_schedule_period, now.getTime());
  return next === null ? null : toBusinessTime(next);
}
