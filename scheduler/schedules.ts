import type { Schedules } from '../catalog/schedules.ts';
import { groupBy } from '../core/collections.ts';
import { newId } from '../core/ids.ts';
import { resumedRunAt } from '../core/ladder.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { raw, sql, type Sql } from '../infra/postgres/sql.ts';
import { epochMs } from './due-tasks.ts';
import { applyChanges } from './manual-changes.ts';
import { lockSchedules } from './schedule-lock.ts';

export const schedules: Schedules = {
  // Nothing else reads a draft's schedule, so a long import need not hold the lock.
  async addDrafts(tx, packageId, drafts) {
    if (drafts.length === 0) return;
    const rows = drafts.map((draft) => ({ ...draft, schedule_policy_id: newId('sch') }));
    await tx.query(sql`
      INSERT INTO schedule_policy (
        schedule_policy_id, package_id, source_type, source_id, platform, priority, status, schedule_period,
        idempotency_key, starts_paused, is_period_locked, is_sample
      )
      SELECT schedule_policy_id, ${packageId}::text, source_type, source_id, platform, priority, 'draft',
        schedule_period, idempotency_key, starts_paused IS TRUE, is_period_locked IS TRUE,
        EXISTS (SELECT FROM strategy_package WHERE package_id = ${packageId}::text AND is_sample)
      FROM json_to_recordset(${JSON.stringify(rows)}::text::json) AS draft (
        schedule_policy_id text, source_type text, source_id text, platform text, priority text, schedule_period int,
        idempotency_key text, starts_paused boolean, is_period_locked boolean
      )`);
  },

  async passOnControls(tx, heirs) {
    if (heirs.length === 0) return;
    await tx.query(sql`
      UPDATE schedule_policy policy
      SET starts_paused = heir.starts_paused, is_period_locked = policy.is_period_locked OR heir.is_period_locked
      FROM json_to_recordset(${JSON.stringify(heirs)}::text::json)
        AS heir (source_id text, starts_paused boolean, is_period_locked boolean)
      WHERE policy.source_id = heir.source_id`);
  },

  // This needs no lock either: leases find the rows only once they are committed.
  async startDrafts(tx, drafts, { rule_version, platforms }, now) {
    for (const [platform, ofPlatform] of groupBy(drafts, (draft) => draft.platform)) {
      await tx.query(sql`
        UPDATE schedule_policy SET status = CASE WHEN starts_paused THEN 'paused' ELSE 'pending' END,
          platform = ${platform}, next_run_at = ${now}, leasable_at = ${now}, rule_version = ${rule_version},
          enabled = ${platforms.includes(platform)}
        WHERE source_id = ANY (${ofPlatform.map((draft) => draft.source_id)}::text[])`);
    }
  },

  async followVersion(tx, sourceIds, { rule_version, platforms }, now) {
    await lockSchedules(tx);
    const among = sql`policy.source_id = ANY (${sourceIds}::text[])`;
    const isOn = sql`policy.platform = ANY (${platforms}::text[])`;
    // A platform that is switched on again skips the slots that it missed.
    await replanResumed(tx, sql`${among} AND ${isOn} AND policy.status = 'active'`, now);
    await tx.query(sql`
      UPDATE schedule_policy policy SET rule_version = ${rule_version}, enabled = ${isOn},
        held_at = CASE WHEN enabled AND status <> 'paused' AND NOT (${isOn}) THEN ${now}::timestamptz ELSE held_at END
      WHERE ${among} AND status NOT IN ('draft', 'deleted')`);
  },

  async remove(tx, sourceIds, now) {
    if (sourceIds.length === 0) return;
    await lockSchedules(tx);
    // Their open tasks and leases end with them. An operator's pause is noted for a restore.
    await tx.query(sql`
      WITH removed AS (
        UPDATE schedule_policy
        SET status = 'deleted', enabled = false, next_run_at = NULL, leasable_at = NULL, open_task_id = NULL,
          deleted_at = ${now}, ended_paused = status = 'paused' AND paused_reason IS NULL
        WHERE source_id = ANY (${sourceIds}::text[]) AND status <> 'deleted'
        RETURNING source_id
      ),
      cancelled AS (
        UPDATE task SET status = 'cancelled', closed_at = ${now}
        WHERE source_id IN (SELECT source_id FROM removed) AND closed_at IS NULL
        RETURNING task_id
      )
      UPDATE run_lease SET outcome = 'cancelled' WHERE task_id IN (SELECT task_id FROM cancelled) AND outcome IS NULL`);
  },

  async pause(tx, sourceIds, now) {
    await lockSchedules(tx);
    await tx.query(sql`
      UPDATE schedule_policy SET enabled = false, held_at = CASE status WHEN 'paused' THEN held_at ELSE ${now} END
      WHERE source_id = ANY (${sourceIds}::text[]) AND enabled`);
  },

  async resume(tx, sourceIds, now, { catchUp }) {
    await lockSchedules(tx);
    const among = sql`policy.source_id = ANY (${sourceIds}::text[])`;
    // A source that is paused on its own is planned when it is resumed.
    await replanResumed(tx, sql`${among} AND policy.status IN ('pending', 'active')`, now, catchUp);
    await tx.query(sql`
      UPDATE schedule_policy policy SET enabled = true
      WHERE ${among} AND NOT enabled AND status NOT IN ('draft', 'deleted')
        AND (
          SELECT policy.platform = ANY (version.enabled_platforms)
          FROM strategy_package package JOIN package_version version USING (version_id)
          WHERE package.package_id = policy.package_id
        )`);
  },

  async change(tx, sourceIds, change, { actor, clock }) {
    await lockSchedules(tx);
    await applyChanges(tx, { name: actor }, { sourceIds, change, now: clock.now() });
  },
};

type HeldSchedule = Parameters<typeof resumedRunAt>[0] & { source_id: string };

/** Plans the disabled schedules that may run again. One whose next run moves is also enabled, to write its row once. */
async function replanResumed(tx: Transaction, among: Sql, now: Date, catchUp = false): Promise<void> {
  const held = await tx.query<HeldSchedule>(sql`
    SELECT policy.source_id, ${epochMs(sql`policy.next_run_at`)} AS planned, policy.schedule_period AS period,
      policy.status = 'active' AS "hasRun", ${epochMs(sql`policy.held_at`)} AS "heldAt"
    FROM schedule_policy policy
    JOIN strategy_package package USING (package_id)
    JOIN package_version version ON version.version_id = package.version_id
    WHERE NOT policy.enabled AND policy.open_task_id IS NULL AND ${among}
      AND policy.platform = ANY (version.enabled_platforms)`);
  const runAt = (schedule: HeldSchedule) => resumedRunAt(schedule, now.getTime(), catchUp);
  const moved = held.filter((schedule) => runAt(schedule) !== schedule.planned);
  if (moved.length === 0) return;
  await tx.query(sql`
    UPDATE schedule_policy policy
    SET enabled = true, next_run_at = to_timestamp(run_at / 1000), leasable_at = to_timestamp(run_at / 1000)
    FROM unnest(${moved.map(({ source_id }) => source_id)}::text[], ${moved.map(runAt)}::float8[]) AS moved (id, run_at)
    WHERE policy.source_id = moved.id`);
}

/** Deletes the packages' schedules with their tasks, leases and events. The caller has locked the packages. */
export async function eraseSchedules(tx: Transaction, packageIds: string[]): Promise<void> {
  await lockSchedules(tx);
  const ofPackages = sql`package_id = ANY (${packageIds})`;
  await tx.query(sql`DELETE FROM run_lease WHERE task_id IN (SELECT task_id FROM task WHERE ${ofPackages})`);
  for (const table of ['task', 'frequency_event', 'schedule_policy']) {
    await tx.query(sql`DELETE FROM ${raw(table)} WHERE ${ofPackages}`);
  }
}
