import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openPostgres } from '../../infra/postgres/server.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { changeSchedules, lockSchedules } from '../../scheduler/schedule-lock.ts';
import { provisionStorage, withKafkaAdmin } from '../support/adapters.ts';
import { createClock } from '../support/clock.ts';
import { createLoad } from '../support/faults/load.ts';
import { serviceProcess } from '../support/faults/service-process.ts';
import { startGate } from '../support/outages/gate.ts';
import { candidates, ndjson, report } from '../support/reports.ts';
import { logger } from '../support/storage.ts';

const PATIENCE = { timeout: 60_000, interval: 200 };
const FOLD_LOCK = `
  SELECT pid, application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
  WHERE locktype = 'advisory' AND granted AND datname = current_database()
    AND (classid::bigint << 32 | objid::bigint) = hashtextextended('fold', 0)`;

let storage, gate, db, services, load;

beforeAll(async () => {
  storage = await provisionStorage({ onServers: true });
  gate = await startGate(storage.config.clickhouseUrl);
  db = openPostgres(storage.config.databaseUrl, logger);
  services = [0, 1].map((index) => {
    const databaseUrl = `${storage.config.databaseUrl}?application_name=${index}`;
    return serviceProcess({ config: { ...storage.config, databaseUrl, clickhouseUrl: gate.url } });
  });
  await services[0].start();
  load = await createLoad(services[0]);
});
afterAll(async () => {
  await Promise.all(services?.map((service) => service.kill()) ?? []);
  gate?.stop();
  await db?.close();
  await storage?.dispose();
});

async function warehouseGroup() {
  const { groups } = await withKafkaAdmin((admin) => admin.describeGroups([`${storage.config.kafkaTopic}.warehouse`]));
  return `${groups[0].state} with ${groups[0].members.length}`;
}

async function send(service, line) {
  await service.ok('POST', '/worker/reports', ndjson([line]));
  load.acknowledged.push(line);
}

/**
 * Catches the leader about to give videos their primaries, and then takes the videos out of the run: the successor
 * finds nothing to change, so nothing would override the statement that comes late.
 */
async function catchLeaderInFold(firstVideo) {
  const at = services[0].now() - 60_000;
  const first = report(load.packs[0].sources[0], at, { candidates: candidates(firstVideo, 3, 4, at) });
  const held = gate.hold(/INSERT INTO fold_primary_change/, /INSERT INTO asset_primary/);
  await send(services[0], first);
  const runLate = await held;
  await send(services[0], { ...first, revision: 2, candidates: [] });
  await expect.poll(async () => (await services[0].get('/monitoring')).log_lag.warehouse, PATIENCE).toBe(0);
  const [{ pid, application_name }] = await db.query(FOLD_LOCK);
  return { runLate, pid, leader: services[application_name], successor: services[1 - application_name] };
}

const foldsByItself = (service) =>
  expect
    .poll(() => service.get('/monitoring'), PATIENCE)
    .toMatchObject({ log_lag: { scheduler: 0, warehouse: 0 }, waiting_run_count: 0, log_gap_count: 0 });

test('counts a batch once when a second server joins in the middle of it, and what both take afterwards', async () => {
  const held = gate.hold(/INSERT INTO report\b/);
  load.add();
  expect(await load.send()).toBe(true);
  const finishBatch = await held;
  await services[1].start();
  await expect.poll(warehouseGroup, PATIENCE).toBe('PreparingRebalance with 2');
  await finishBatch();
  await expect.poll(warehouseGroup, PATIENCE).toBe('Stable with 2');

  load.add(24);
  expect(await Promise.all(services.map((service) => load.send(service)))).toEqual([true, true]);
  await Promise.all(services.map((service) => service.sync()));
  await load.expectExact(services[1]);
});

test('a leader that loses its connection to Postgres and lives on cannot spoil what its successor folded', async () => {
  const { runLate, pid, leader, successor } = await catchLeaderInFold(9000);
  await db.query(sql`SELECT pg_terminate_backend(${pid})`);
  await foldsByItself(successor);
  await runLate();
  await load.expectExact(leader);
});

test('the other server takes over from a leader that is killed, though its last statement runs after it', async () => {
  const { runLate, leader, successor } = await catchLeaderInFold(9100);
  await leader.kill();
  load.add();
  expect(await load.send(successor)).toBe(true);
  await foldsByItself(successor);
  await runLate();
  await load.expectExact(successor);
});

test('a lock outlasts its lease while the holder runs, and lapses when it freezes', async () => {
  const leaseMs = 6000;
  const holder = openPostgres(storage.config.databaseUrl, logger, leaseMs);
  onTestFinished(() => holder.close());
  await holder.exclusive('job', async () => {
    await sleep(leaseMs + 300);
    await holder.confirmLock('job');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, leaseMs + 300);
    expect(await db.exclusive('job', async () => 'taken over')).toBe('taken over');
    await expect(holder.confirmLock('job')).rejects.toMatchObject({ store: 'postgres' });
  });
  await holder.exclusive('job', () => holder.confirmLock('job'));
});

test('a holder that freezes inside a transaction loses its locks too', async () => {
  const leaseMs = 300;
  const holder = openPostgres(storage.config.databaseUrl, logger, leaseMs);
  onTestFinished(() => holder.close());
  const frozen = holder.transaction(async (tx) => {
    await lockSchedules(tx);
    await db.transaction(lockSchedules);
  });
  await expect(frozen).rejects.toMatchObject({ store: 'postgres' });
});

test('callers that wait behind a long change of schedules leave connections for others', async () => {
  let waiting;
  await db.transaction(async (tx) => {
    await lockSchedules(tx);
    waiting = Array.from({ length: 30 }, () => changeSchedules({ db, clock: createClock() }, async () => 'changed'));
    await sleep(50);
    expect(await db.query('SELECT 1 AS answer')).toEqual([{ answer: 1 }]);
  });
  expect(await Promise.all(waiting)).toEqual(Array(30).fill('changed'));
});
