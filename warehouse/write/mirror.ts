import { chunksOf } from '../../infra/batches.ts';
import { emptyTable, type ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { WRITER_LOCKS } from '../../infra/postgres/locks.ts';
import { sql, type Sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { nextVersion } from './state.ts';

type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

/** The `retry_count` of the row `l` of run_lease. An attempt that was handed back is no retry. */
export const RETRY_COUNT = sql`
  CASE WHEN l.attempt = 1 THEN 0 ELSE (
    SELECT count(*) FROM run_lease earlier WHERE earlier.task_id = l.task_id AND earlier.attempt < l.attempt
      AND earlier.outcome IS DISTINCT FROM 'released'
  ) END`;

/** Each is a ClickHouse table `mirror_<name>`, with a statement that reads its rows from Postgres by key. */
const MIRRORS: Record<string, { keyColumn: string; select: (keys: string[]) => Sql }> = {
  package: {
    keyColumn: 'package_id',
    select: (keys) => sql`
      SELECT package_id, name, owner, description, status, is_sample, version_id, created_at, updated_at, deleted_at
      FROM strategy_package
      WHERE package_id = ANY(${keys}::text[])`,
  },
  source: {
    keyColumn: 'source_id',
    select: (keys) => sql`
      SELECT
        s.source_id, s.source_type, s.package_id, s.platform, s.label, s.account_url, s.origin, s.category_l1, s.category_l2,
        s.category_l3, s.version_id, s.status AS identity_status, s.created_at, s.deleted_at,
        p.schedule_policy_id, p.priority, p.status, p.previous_schedule_period, p.schedule_period, p.next_run_at,
        p.rule_version, p.enabled, p.consecutive_low_yield_runs, p.completed_at, p.idempotency_key
      FROM source s
      JOIN schedule_policy p USING (source_id)
      WHERE s.source_id = ANY(${keys}::text[]) AND p.source_id = ANY(${keys}::text[])`,
  },
  frequency_event: {
    keyColumn: 'frequency_event_id',
    select: (keys) => sql`
      SELECT
        frequency_event_id, package_id, source_type, source_id, run_id, old_schedule_period, new_schedule_period, reason_code,
        business_pass_count, rule_version, triggered_by, next_run_at, created_at
      FROM frequency_event
      WHERE frequency_event_id = ANY(${keys}::text[])`,
  },
  lease: {
    keyColumn: 'run_id',
    select: (keys) => sql`
      SELECT
        l.run_id, l.task_id, t.package_id, l.version_id, t.source_type, t.source_id, t.platform, l.worker_id, l.attempt,
        least(${RETRY_COUNT}, 255) AS retry_count, t.schedule_period_before, t.scheduled_at, l.leased_at,
        CASE WHEN l.outcome = 'expired' THEN l.lease_expires_at WHEN l.attempt = t.attempt THEN t.closed_at END AS ended_at,
        coalesce(l.outcome, 'running') AS outcome,
        CASE l.outcome WHEN 'expired' THEN 'LEASE_EXPIRED' WHEN 'failed' THEN coalesce(t.error_code, '') ELSE '' END
          AS error_code
      FROM run_lease l
      JOIN task t USING (task_id)
      WHERE l.run_id = ANY(${keys}::text[])`,
  },
  sealed_day: {
    keyColumn: 'sealed_day_id',
    select: (keys) => sql`
      SELECT sealed_day_id(package_id, business_day) AS sealed_day_id, package_id, business_day, counts::text AS counts, sealed_at
      FROM sealed_day
      WHERE sealed_day_id(package_id, business_day) = ANY(${keys}::text[])`,
  },
  day_revision: {
    keyColumn: 'revision_number',
    select: (keys) => sql`
      SELECT
        revision_number, package_id, business_day, before::text AS before, after::text AS after, cause, reason, actor,
        batch_id, run_ids, created_at
      FROM day_revision
      WHERE revision_number = ANY(${keys}::text[]::bigint[])`,
  },
  direction: {
    keyColumn: 'direction_id',
    select: (keys) => sql`
      SELECT direction_id, name AS direction_name, package_id
      FROM legacy_direction
      WHERE direction_id = ANY(${keys}::text[])`,
  },
  block: {
    keyColumn: 'block_key',
    select: (keys) => sql`SELECT block_key FROM block WHERE block_key = ANY(${keys}::text[])`,
  },
  deleted_file: {
    keyColumn: 'ref',
    select: (keys) => sql`SELECT ref, asset_key, deleted_at FROM deleted_file WHERE ref = ANY(${keys}::text[])`,
  },
  audit: {
    keyColumn: 'audit_id',
    select: (keys) => sql`
      SELECT
        audit_id, action, actor, package_id, source_id, batch_id, file_sha256, row_number, idempotency_key,
        before_value::text AS before_value, after_value::text AS after_value, created_at
      FROM operation_audit
      WHERE audit_id = ANY(${keys}::text[])`,
  },
};
const MOST_KEYS = 5000;
const KEYS_PER_READ = 500;
const BRIEFLY_MS = 1000;

/** Halfway through a long change its packages' rows are not to be seen, and most of them will change again. */
const HELD_BY_PACKAGE = ['package', 'source', 'frequency_event'];
const UNFINISHED = sql`SELECT change_id FROM long_change WHERE NOT is_finished`;
/** Whether a row of mirror_queue need not wait. The audit log is read only as a whole, so it waits for any change. */
const IS_FREE = sql`CASE
  WHEN mirror = 'audit' THEN NOT EXISTS (${UNFINISHED})
  WHEN mirror = ANY(${HELD_BY_PACKAGE}::text[]) THEN (held_by <@ ARRAY(${UNFINISHED})) IS NOT TRUE
  ELSE true END`;

const seeded = new WeakSet<ClickHouse>();

/** Queues every mirrored row, so that the next refresh copies it again. */
export async function requeueAllMirrors(db: Queryable): Promise<void> {
  await db.query(sql`
    INSERT INTO mirror_queue (mirror, keys)
    SELECT mirror, array_agg(key)
    FROM (
      SELECT mirror, key, (row_number() OVER (PARTITION BY mirror) - 1) / 1000 AS chunk
      FROM (
        SELECT 'package' AS mirror, package_id COLLATE "C" AS key FROM strategy_package
        UNION ALL SELECT 'source', source_id COLLATE "C" FROM schedule_policy
        UNION ALL SELECT 'frequency_event', frequency_event_id COLLATE "C" FROM frequency_event
        UNION ALL SELECT 'lease', run_id FROM run_lease
        UNION ALL SELECT 'sealed_day', sealed_day_id(package_id, business_day) COLLATE "C" FROM sealed_day
        UNION ALL SELECT 'day_revision', revision_number::text COLLATE "C" FROM day_revision
        UNION ALL SELECT 'direction', direction_id COLLATE "C" FROM legacy_direction
        UNION ALL SELECT 'block', block_key FROM block
        UNION ALL SELECT 'deleted_file', ref FROM deleted_file
        UNION ALL SELECT 'audit', audit_id FROM operation_audit
      ) AS mirrored
    ) AS numbered
    GROUP BY mirror, chunk`);
}

/** Once leases have expired, their copies are all that is left of them, and so stay. */
export async function emptyMirrors({ db, clickhouse }: Context): Promise<void> {
  const hasExpired = (await db.query(sql`SELECT FROM task_expiry WHERE last_run_id <> ''`)).length > 0;
  for (const name of [...Object.keys(MIRRORS), 'seeded']) {
    if (name !== 'lease' || !hasExpired) await emptyTable(clickhouse, `mirror_${name}`);
  }
}

/** Copies into ClickHouse what has changed in Postgres until now, or as much as it can before `enough` fires. */
export const refreshMirrors = (context: Context, enough?: AbortSignal): Promise<void> =>
  copyChanges(context, sql`mirror <> 'audit'`, enough);

/** Apart from the others: every query and every imported row adds a record, and no page should wait for those. */
export const refreshAuditMirror = (context: Context, enough?: AbortSignal): Promise<void> =>
  copyChanges(context, sql`mirror = 'audit'`, enough);

async function copyChanges(context: Context, which: Sql, enough?: AbortSignal): Promise<void> {
  await seedFreshWarehouse(context);
  const { last } = onlyRow(
    await context.db.query<{ last: number | null }>(sql`SELECT max(position) AS last FROM mirror_queue WHERE ${which}`),
  );
  if (last === null) return;
  const due = sql`${which} AND position <= ${last} AND ${IS_FREE}`;
  // Locked for one step at a time, so that a caller in a hurry does not wait for another's whole backlog.
  while (!enough?.aborted && (await context.db.exclusive(WRITER_LOCKS.mirror, () => copyNextChanges(context, due))));
}

/** For a page, so that an edit shows at once. After a huge import it does not wait for all of it. */
export const refreshMirrorsBriefly = (context: Context): Promise<void> =>
  refreshMirrors(context, AbortSignal.timeout(BRIEFLY_MS));

async function seedFreshWarehouse({ db, clickhouse }: Context): Promise<void> {
  if (seeded.has(clickhouse)) return;
  await db.exclusive(WRITER_LOCKS.mirror, async () => {
    if ((await clickhouse.query('SELECT is_seeded FROM mirror_seeded')).length > 0) return;
    await requeueAllMirrors(db);
    await clickhouse.insert('mirror_seeded', [JSON.stringify({ is_seeded: true })]);
  });
  seeded.add(clickhouse);
}

async function copyNextChanges(context: Context, due: Sql): Promise<boolean> {
  const { db, clickhouse } = context;
  const changes = await db.query<{ position: number; mirror: string; keys: string[] }>(sql`
    SELECT position, mirror, keys FROM (
      SELECT *, sum(cardinality(keys)) OVER (ORDER BY position) AS running_keys
      FROM mirror_queue WHERE ${due} ORDER BY position LIMIT ${MOST_KEYS}
    ) AS queued WHERE running_keys <= ${MOST_KEYS}`);
  if (changes.length === 0) return false;

  const version = await nextVersion(context);
  const copied = new Set(changes.map((change) => change.position));
  for (const [name, { keyColumn, select }] of Object.entries(MIRRORS)) {
    const queued = changes.filter((change) => change.mirror === name);
    const keys = new Set(queued.flatMap((change) => change.keys));
    if (keys.size === 0) continue;
    const findHolders = HELD_BY_PACKAGE.includes(name) ? await watchLongChanges(db) : undefined;
    const rows: { key: string; packageId: string; line: string }[] = [];
    for (const chunk of chunksOf([...keys], KEYS_PER_READ)) {
      if (rows.length > 0) await db.giveWay?.();
      for (const row of await db.query<Record<string, unknown>>(select(chunk))) {
        const line = JSON.stringify(Object.assign(row, { version }));
        rows.push({ key: String(row[keyColumn]), packageId: String(row.package_id), line });
      }
    }
    const holders = await findHolders?.();
    const held = new Map<string, string>();
    const lines: string[] = [];
    for (const { key, packageId, line } of rows) {
      const holder = holders?.get(packageId);
      keys.delete(key);
      if (holder) held.set(key, holder);
      else lines.push(line);
    }
    for (const key of keys) lines.push(JSON.stringify({ [keyColumn]: key, is_gone: true, version }));
    if (lines.length > 0) await clickhouse.insert(`mirror_${name}`, lines);
    if (held.size === 0) continue;
    // These stay queued, and are not read again until one of those changes has ended.
    const waiting = queued.filter((change) => change.keys.some((key) => held.has(key))).map(({ position }) => position);
    await db.query(sql`
      UPDATE mirror_queue SET held_by = ${[...new Set(held.values())]}::text[] WHERE position = ANY(${waiting}::bigint[])`);
    for (const position of waiting) copied.delete(position);
  }
  await db.query(sql`DELETE FROM mirror_queue WHERE position = ANY(${[...copied]}::bigint[])`);
  return true;
}

/** Call it before a read, and its result afterwards. That gives, by package, a long change that ran at any time between. */
async function watchLongChanges(db: Queryable): Promise<() => Promise<Map<string, string>>> {
  const finished = await db.query<{ change_id: string }>(sql`SELECT change_id FROM long_change WHERE is_finished`);
  return async () => {
    const changes = await db.query<{ change_id: string; package_ids: string[] }>(sql`
      SELECT change_id, package_ids FROM long_change
      WHERE change_id <> ALL(${finished.map(({ change_id }) => change_id)}::text[]) ORDER BY number`);
    return new Map(changes.flatMap(({ change_id, package_ids }) => package_ids.map((id) => [id, change_id] as const)));
  };
}
