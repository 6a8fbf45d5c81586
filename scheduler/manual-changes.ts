import { markPackageChanged } from '../catalog/packages/package-status.ts';
import { toBusinessTime } from '../core/calendar.ts';
import { groupBy } from '../core/collections.ts';
import type { ScheduleChange } from '../core/contracts/source-controls.ts';
import type { Source } from '../core/contracts/sources.ts';
import { newId } from '../core/ids.ts';
import { resumedRunAt, retimedRunAt } from '../core/ladder.ts';
import type { Actor } from '../core/roles.ts';
import { chunksOf } from '../infra/batches.ts';
import type { Queryable, Transaction } from '../infra/postgres/database.ts';
import { longStatement, sql, type Sql } from '../infra/postgres/sql.ts';
import { recordAudit, type AuditEntry } from '../people/audit.ts';
import { epochMs } from './due-tasks.ts';
import { lockSchedules } from './schedule-lock.ts';

const saveChangesSql = longStatement<{ changes: string; actor: string; now: Date }>('scheduler/save-manual-changes');

type Settings = Pick<Source, 'status' | 'priority' | 'schedule_period' | 'is_period_locked'>;

/** A source that a change alters. */
interface Altered {
  source_id: string;
  package_id: string;
  /** The source's latest task. */
  task_id: string | null;
  before: Settings;
  after: Settings;
  next_run_before: string | null;
  has_open_task: boolean;
  last_scheduled_ms: number | null;
  held_ms: number | null;
}

type AlteredKey = Pick<Altered, 'source_id' | 'package_id'>;
type PlannedChange = Altered & { next_run_after: string | null };

interface ManualChange {
  sourceIds: string[];
  change: ScheduleChange;
  now: Date;
}

function selectAltered(sourceIds: string[], change: ScheduleChange): Sql {
  const { priority = null, schedule_period = null, is_period_locked = null, status = null } = change;
  return sql`
    WITH wanted AS (
      SELECT policy.*, latest.task_id, latest.scheduled_at,
        coalesce(${priority}::text, priority) AS new_priority,
        coalesce(${schedule_period}::int, schedule_period) AS new_period,
        coalesce(${is_period_locked}::boolean, is_period_locked) AS new_lock,
        CASE
          WHEN status = 'draft' THEN status
          WHEN ${status}::text = 'paused' THEN 'paused'
          WHEN ${status}::text = 'active' AND status = 'paused'
            THEN CASE WHEN latest.task_id IS NULL THEN 'pending' ELSE 'active' END
          -- Only a one-off stays in error.
          WHEN status = 'error' AND ${schedule_period}::int > 0 THEN 'active'
          ELSE status
        END AS new_status
      FROM unnest(${sourceIds}::text[]) AS chosen (id)
      -- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
      CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = chosen.id LIMIT 1) policy
      LEFT JOIN LATERAL (
        SELECT task_id, scheduled_at FROM task WHERE source_id = policy.source_id
        ORDER BY scheduled_at DESC, task_id DESC LIMIT 1
      ) latest ON true
      WHERE status NOT IN ('completed', 'deleted')
    )
    SELECT source_id, package_id, task_id,
      json_build_object(
        'status', status, 'priority', priority, 'schedule_period', schedule_period, 'is_period_locked', is_period_locked
      ) AS before,
      json_build_object(
        'status', new_status, 'priority', new_priority, 'schedule_period', new_period, 'is_period_locked', new_lock
      ) AS after,
      next_run_at AS next_run_before, open_task_id IS NOT NULL AS has_open_task,
      ${epochMs(sql`scheduled_at`)} AS last_scheduled_ms, ${epochMs(sql`held_at`)} AS held_ms
    FROM wanted
    WHERE (new_priority, new_period, new_lock, new_status) <> (priority, schedule_period, is_period_locked, status)`;
}

function planNextRun(source: Altered, { change, now }: ManualChange): string | null {
  const { before, after, next_run_before, has_open_task: hasOpenTask, last_scheduled_ms: lastScheduledAt } = source;
  const period = after.schedule_period;
  let planned = next_run_before === null ? null : Date.parse(next_run_before);
  if (isPeriodEvent(source)) planned = retimedRunAt({ planned, period, lastScheduledAt, hasOpenTask }, now.getTime());
  if (before.status === 'paused' && after.status !== 'paused' && !hasOpenTask) {
    const held = { planned, period, hasRun: source.task_id !== null, heldAt: source.held_ms };
    planned = resumedRunAt(held, now.getTime(), change.catch_up);
  }
  return planned === null ? null : toBusinessTime(planned);
}

/** A draft has no runs to plan, and its period changes without a frequency event. */
const isPeriodEvent = ({ before, after }: Altered): boolean =>
  before.status !== 'draft' && before.schedule_period !== after.schedule_period;

// On the embedded database, crawlers wait for each statement.
const SOURCES_PER_READ = 1000;

/** Those of the sources that the change would alter. */
export async function findAltered(db: Queryable, sourceIds: string[], change: ScheduleChange): Promise<AlteredKey[]> {
  const altered: AlteredKey[] = [];
  for (const chunk of chunksOf(sourceIds, SOURCES_PER_READ)) {
    altered.push(
      ...(await db.query<AlteredKey>(sql`SELECT source_id, package_id FROM (${selectAltered(chunk, change)}) altered`)),
    );
  }
  return altered;
}

/** Gives how many sources it altered. The caller holds the locks of their packages. */
export async function applyChanges(
  tx: Transaction,
  actor: Pick<Actor, 'name'>,
  request: ManualChange,
): Promise<number> {
  const { now } = request;
  await lockSchedules(tx);
  let count = 0;
  for (const sourceIds of chunksOf(request.sourceIds)) {
    const altered = await tx.query<Altered>(selectAltered(sourceIds, request.change));
    if (altered.length === 0) continue;
    const changes = altered.map((source) => Object.assign(source, { next_run_after: planNextRun(source, request) }));
    await tx.query(saveChangesSql({ changes: JSON.stringify(changes.map(toRow)), actor: actor.name, now }));
    for (const [package_id, ofPackage] of groupBy(changes, (change) => change.package_id)) {
      await recordAudit(tx, { actor: actor.name, at: now, package_id }, ofPackage.map(toAuditEntry));
      await markPackageChanged(tx, package_id, now);
    }
    count += changes.length;
  }
  return count;
}

function toRow(change: PlannedChange) {
  const { source_id, task_id, after, next_run_after } = change;
  return {
    source_id,
    task_id,
    ...after,
    next_run_at: next_run_after,
    frequency_event_id: isPeriodEvent(change) ? newId('fev') : null,
  };
}

const toAuditEntry = (change: PlannedChange): AuditEntry => ({
  action: actionOf(change),
  source_id: change.source_id,
  before_value: { ...change.before, next_run_at: change.next_run_before },
  after_value: { ...change.after, next_run_at: change.next_run_after },
});

function actionOf({ before, after }: PlannedChange): AuditEntry['action'] {
  if (before.status !== 'paused' && after.status === 'paused') return 'source.pause';
  if (before.status === 'paused' && after.status !== 'paused') return 'source.resume';
  return before.schedule_period === after.schedule_period ? 'source.update' : 'source.change_period';
}
