import { DAY } from '../../core/clock.ts';
import { sql } from '../../infra/postgres/sql.ts';

const DAYS = 30;

// $1 package, $2 the month's start. A source's first task is spread over its period.
const TASKS = `
  WITH placed AS (
    SELECT *, row_number() OVER (ORDER BY source_id) * 7919 % (schedule_period * 1440) AS minute
    FROM schedule_policy WHERE package_id = $1
  )
  INSERT INTO task (task_id, schedule_policy_id, package_id, source_type, source_id, platform, status, scheduled_at,
    schedule_period_before, schedule_period_after, closed_at)
  SELECT 'task_' || md5(source_id || at), schedule_policy_id, package_id, source_type, source_id, platform, 'succeeded', at,
    schedule_period, schedule_period, at + interval '2 hours'
  FROM placed, generate_series(
    $2::timestamptz + minute * interval '1 minute', $2::timestamptz + interval '${DAYS} days', schedule_period * interval '1 day'
  ) at
  ORDER BY at`;

const LEASES = `
  INSERT INTO run_lease (run_id, task_id, attempt, version_id, worker_id, leased_at, lease_seconds, lease_expires_at, outcome)
  SELECT 'run_' || md5(task_id), task_id, 1, version_id, 'bench', closed_at - interval '5 minutes', 600,
    closed_at + interval '5 minutes', 'succeeded'
  FROM task JOIN source USING (source_id) WHERE task.package_id = $1`;

// Every third task of a source, from its last one back, moves it between its present period and the next one.
const PERIOD_CHANGES = `
  WITH numbered AS (
    SELECT *, schedule_period_before AS own, row_number() OVER (PARTITION BY source_id ORDER BY closed_at DESC) % 6 AS turn,
      CASE schedule_period_before WHEN 1 THEN 3 WHEN 3 THEN 5 WHEN 5 THEN 7 WHEN 7 THEN 14 WHEN 14 THEN 30 ELSE 14 END AS other
    FROM task WHERE package_id = $1
  )
  INSERT INTO frequency_event (frequency_event_id, package_id, source_type, source_id, run_id, old_schedule_period,
    new_schedule_period, reason_code, rule_version, triggered_by, created_at)
  SELECT 'event_' || md5(task_id), package_id, source_type, source_id, 'run_' || md5(task_id), was, becomes,
    CASE WHEN becomes < was THEN 'HIGH_YIELD' ELSE 'LOW_YIELD' END, 'bench', 'system', closed_at
  FROM numbered
  JOIN LATERAL (VALUES (1, other, own), (4, own, other)) AS change (turn, was, becomes) USING (turn)
  ORDER BY closed_at`;

/**
 * Gives a package that has no tasks a month of them, with their leases and period changes. They are written straight
 * into the tables: a server's clock cannot be turned back.
 */
export const givePastMonth = (db, packageId) =>
  db.transaction(async (tx) => {
    const count = async (table) =>
      (await tx.query({ text: `SELECT count(*) AS rows FROM ${table} WHERE package_id = $1`, values: [packageId] }))[0]
        .rows;
    if ((await count('task')) === 0) {
      const start = new Date(Date.now() - (DAYS + 0.5) * DAY);
      await tx.runScript('ALTER TABLE package_version DISABLE TRIGGER package_version_is_immutable');
      await tx.query(sql`UPDATE package_version SET published_at = ${start} WHERE package_id = ${packageId}`);
      await tx.runScript('ALTER TABLE package_version ENABLE TRIGGER package_version_is_immutable');
      await tx.query({ text: TASKS, values: [packageId, start] });
      await tx.query({ text: LEASES, values: [packageId] });
      await tx.query({ text: PERIOD_CHANGES, values: [packageId] });
    }
    return { tasks: await count('task'), periodChanges: await count('frequency_event') };
  });
