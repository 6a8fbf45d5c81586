// Leasing due sources and closing their tasks through the real server, beside pg-boss fetching and completing as many
// jobs on the same Postgres. Both sides get the same workers, batches and payload, and freshly analysed tables.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import PgBoss from 'pg-boss';
import { provisionStorage } from '../test/support/adapters.ts';
import { ndjson, report } from '../test/support/reports.ts';
import { deliver } from './support/deliver.ts';
import { addDueSources } from './support/due-sources.ts';
import { median, timed } from './support/measure.ts';
import { startServer } from './support/server.ts';

const WORKERS = 4;
const POLL_MS = 20;
const LONGEST_WAIT_MS = 300_000;
const QUEUE = 'crawl';
const JOBS_AN_INSERT = 1000;

// pg-boss has no warehouse to fill, so the like for like is a server without the role `ingest`.
const CASES = [
  { sources: 30_000, batch: 100, rounds: 3 },
  { sources: 30_000, batch: 1000, rounds: 3 },
  { sources: 100_000, batch: 100, rounds: 1 },
  { sources: 100_000, batch: 1000, rounds: 3, withWarehouse: true },
];

/** One run in ten yields little, so its period moves, with an event and an audit entry. */
const countsOf = (index) => ({ candidate_count: 40, business_pass_count: index % 10 ? 10 : 2, asset_write_count: 2 });

/** --only takes cases such as `30000x100`: so many due sources, and so many a call. */
export async function measure({ scale = 1, only = [] } = {}) {
  if (!process.env.TEST_DATABASE_URL || !process.env.TEST_KAFKA_BROKERS || !process.env.TEST_CLICKHOUSE_URL) {
    throw new Error(
      'This benchmark needs TEST_DATABASE_URL, TEST_KAFKA_BROKERS and TEST_CLICKHOUSE_URL. ' +
        'To get them: .ci/servers start && eval "$(.ci/servers env)"',
    );
  }
  const rows = [];
  for (const { sources, batch, rounds, withWarehouse } of CASES) {
    if (only.length > 0 && !only.includes(`${sources}x${batch}`)) continue;
    const load = { count: Math.max(100, Math.round(sources * scale)), batch };
    const [ours, theirs] = [[], []];
    let task;
    for (let round = 0; round < rounds; round++) {
      const run = await leaseAndClose(load, { hasWarehouse: false });
      task = run.task;
      ours.push(run.perSecond);
      theirs.push(await fetchAndComplete(load, task));
      console.log(`Batches of ${batch}: ${Math.round(ours.at(-1))} a second. pg-boss: ${Math.round(theirs.at(-1))}.`);
    }
    const baseline = median(theirs);
    const rowOf = (work, rate, target) => ({
      work,
      ours: rate,
      baseline,
      unit: 'tasks/s',
      ratio: rate / baseline,
      target,
    });
    const work = `lease and close ${load.count.toLocaleString('en')} in batches of ${batch.toLocaleString('en')}`;
    rows.push(rowOf(work, median(ours), '≥ 1×'));
    if (withWarehouse) {
      const { perSecond } = await leaseAndClose(load, { hasWarehouse: true });
      rows.push(rowOf('the same, while the process also fills its warehouse', perSecond, ''));
    }
  }
  return rows;
}

async function withEmptyStorage(use) {
  const { config, dispose } = await provisionStorage({ onServers: true });
  const db = new pg.Client(config.databaseUrl);
  try {
    await db.connect();
    return await use(config, db);
  } finally {
    await db.end();
    await dispose();
  }
}

/** Each worker repeats `step` until it finds nothing to do. */
const runWorkers = (step) =>
  Promise.all(
    Array.from({ length: WORKERS }, async (_, worker) => {
      while (await step(worker));
    }),
  );

function leaseAndClose({ count, batch }, { hasWarehouse }) {
  return withEmptyStorage(async (config, db) => {
    const server = await startServer({
      DATABASE_URL: config.databaseUrl,
      KAFKA_BROKERS: config.kafkaBrokers.join(','),
      KAFKA_TOPIC: config.kafkaTopic,
      CLICKHOUSE_URL: hasWarehouse ? '' : config.clickhouseUrl,
      CRAWLBOOK_ROLES: hasWarehouse ? '' : 'api,scheduler',
    });
    try {
      await addDueSources(server, db, count);
      await db.query('VACUUM ANALYZE');
      let task;
      const ms = await timed(async () => {
        await runWorkers(async (worker) => {
          const { items } = await server.ok('POST', '/worker/tasks:lease', { worker_id: `w${worker}`, limit: batch });
          if (items.length === 0) return false;
          task ??= items[0];
          const now = Date.now();
          const reports = items.map((item, index) => report(item, now, { counts: countsOf(index) }));
          await deliver(server, ndjson(reports));
          return true;
        });
        await untilNoLeaseIsHeld(db);
      });
      await assertAllClosed(db, count);
      return { perSecond: count / (ms / 1000), task };
    } finally {
      await server.stop();
    }
  });
}

async function untilNoLeaseIsHeld(db) {
  const giveUpAt = performance.now() + LONGEST_WAIT_MS;
  // In the order of the index, so that asking costs next to nothing.
  const held = 'SELECT FROM run_lease WHERE outcome IS NULL ORDER BY lease_expires_at DESC LIMIT 1';
  while ((await db.query(held)).rowCount > 0) {
    assert(performance.now() < giveUpAt, 'The scheduler did not close every task');
    await sleep(POLL_MS);
  }
}

async function assertAllClosed(db, count) {
  const { rows } = await db.query(`
    SELECT count(*)::int AS tasks, count(DISTINCT source_id) FILTER (
      WHERE task.status = 'succeeded' AND closed_at IS NOT NULL AND open_task_id IS NULL
        AND next_run_at = scheduled_at + schedule_period * interval '24 hours' AND leasable_at = next_run_at
    )::int AS rescheduled
    FROM task JOIN schedule_policy USING (source_id)`);
  assert.deepEqual(rows[0], { tasks: count, rescheduled: count });
}

function fetchAndComplete({ count, batch }, task) {
  return withEmptyStorage(async (config, db) => {
    const boss = await new PgBoss({ connectionString: config.databaseUrl, supervise: false, schedule: false }).start();
    try {
      await boss.createQueue(QUEUE);
      for (let left = count; left > 0; left -= JOBS_AN_INSERT)
        await boss.insert(Array(Math.min(left, JOBS_AN_INSERT)).fill({ name: QUEUE, data: task }));
      await db.query('VACUUM ANALYZE');
      const ms = await timed(() =>
        runWorkers(async () => {
          const ids = (await boss.fetch(QUEUE, { batchSize: batch })).map(({ id }) => id);
          return ids.length > 0 && boss.complete(QUEUE, ids, countsOf(1));
        }),
      );
      const { rows } = await db.query("SELECT count(*)::int FROM pgboss.job WHERE state = 'completed'");
      assert.equal(rows[0].count, count);
      return count / (ms / 1000);
    } finally {
      await boss.stop({ graceful: false });
    }
  });
}
