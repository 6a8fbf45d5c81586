import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FREE_BYTES_FLOOR } from '../../infra/disk.ts';
import { createLoad } from '../support/faults/load.ts';
import { rounds } from '../support/faults/rounds.ts';
import { serviceProcess } from '../support/faults/service-process.ts';
import { canMount, createVolume, isBlockDevice } from '../support/faults/volume.ts';

const MB = 1024 ** 2;
const PATIENCE = { timeout: 60_000, interval: 250 };
const REFUSAL = { status: 503, body: { error: { code: 'DISK_FULL' } } };
/** The engine's exit handler sometimes hangs, and the process is then killed. */
const ENDED_BY_ITSELF = [
  { code: 1, signal: null },
  { code: null, signal: 'SIGKILL' },
];
let volume, service, load;

const readiness = async () => (await fetch(`${service.url}/readyz`)).json();
const writeWal = (bytes) => service.query(`SELECT pg_logical_emit_message(true, 'test', repeat('x', ${bytes}))`);

describe.runIf(canMount || process.env.CI)('on a disk of its own (Linux, with mount namespaces)', () => {
  beforeAll(async () => {
    volume = await createVolume();
    cpSync(process.env.TEST_PGLITE_CLUSTER, volume.reach('data/postgres'), { recursive: true });
    execFileSync('sync', ['--file-system', volume.reach('data')]);
    service = serviceProcess({ config: { dataDir: join(volume.folder, 'data') }, wrapper: volume.wrapper });
    await service.start();
    load = await createLoad(service, { mayLoseCursor: true });
  });
  afterAll(async () => {
    await service?.kill();
    await volume?.dispose();
  });

  async function expectRefusal() {
    load.add();
    expect(await load.send()).toBe(false);
    expect(load.refusals.at(-1)).toMatchObject(REFUSAL);
    expect(await readiness()).toMatchObject({ error: { details: { down: ['disk'] } } });
  }

  it('under the floor of free space it refuses reports, finishes those it has, and takes more once there is room', async () => {
    load.add();
    expect(await load.send()).toBe(true);
    volume.fill(FREE_BYTES_FLOOR / 2);
    await expectRefusal();
    await service.sync();

    volume.free();
    await expect.poll(readiness).toEqual({ status: 'ok' });
    await load.expectExact();
  });

  it('frees the WAL and the dead rows that it no longer needs', async () => {
    await service.query("CREATE TABLE churn AS SELECT repeat('x', 1000) FROM generate_series(1, 1000)");
    await service.query('DELETE FROM churn');
    const [{ position }] = await service.query('SELECT pg_current_wal_lsn() AS position');
    await writeWal(70 * MB);
    const state = `SELECT pg_relation_size('churn') AS bytes, redo_lsn > '${position}' AS is_past FROM pg_control_checkpoint()`;
    await expect.poll(() => service.query(state), PATIENCE).toEqual([{ bytes: 0, is_past: true }]);
    await service.query('DROP TABLE churn');
  });

  it.for(rounds(1, 300))('with the last byte taken $lateMs ms into a load, it recovers', async ({ lateMs }) => {
    volume.fill(FREE_BYTES_FLOOR + 16 * MB);
    const stopSending = load.keepSending(service, 20);
    await sleep(200 + lateMs);
    volume.fill();
    await stopSending();
    // Merges free space, which is taken again, until the warehouse has failed to write.
    await expect
      .poll(async () => {
        volume.fill();
        const pack = { name: crypto.randomUUID(), owner: 'o', description: 'd' };
        await service.call('POST', '/strategy-packages', pack).catch(() => undefined);
        return service.stderr;
      }, PATIENCE)
      .toMatch(/NOT_ENOUGH_SPACE|No space left on device|cannot go on/);
    load.add();
    expect(await load.send()).toBe(false);

    volume.free();
    // A write that was under way as the disk filled ends the process, at its next command. Chance decides if one was.
    await service.command('SELECT 1');
    if (service.url) expect(load.refusals.at(-1)).toMatchObject(REFUSAL);
    else {
      expect(service.stderr).toMatch(/^crawlbook: The embedded \w+ cannot go on/m);
      await service.start();
    }
    await load.expectExact();
  });

  it('when a merge of the stored reports is not written, it exits, says why, and starts with every report', async () => {
    load.add();
    await load.expectExact();
    expect(await service.failWritesOf('OPTIMIZE TABLE report FINAL')).toBeOneOf(ENDED_BY_ITSELF);
    expect(service.stderr).toMatch(/^crawlbook: The embedded ClickHouse cannot go on: a write to .* failed/m);

    await service.start();
    expect(service.stderr).toContain('the figures are rebuilt');
    await load.expectExact();
  });

  it('with no room for the WAL it exits, says why, and starts whole once there is room', async () => {
    load.add();
    expect(await load.send()).toBe(true);
    volume.fill();
    // More than the segments that it has ready.
    expect(await writeWal(150 * MB)).toBeOneOf(ENDED_BY_ITSELF);
    expect(service.stderr).toMatch(/^crawlbook: The embedded Postgres cannot go on: .*No space left on device/m);

    volume.free();
    await service.start();
    expect(service.stderr).not.toContain('the figures are rebuilt');
    await load.expectExact();
  });

  /** What a file system may leave of the parts that were not flushed: their names, and no content. */
  function emptyUnflushedParts() {
    const inWarehouse = (...path) => volume.reach('data/clickhouse', ...path);
    const store = readdirSync(inWarehouse('store'), { recursive: true });
    for (const table of ['step_fact', 'asset_primary', 'run_total', 'rollup_daily', 'mirror_source']) {
      const definition = store.find((path) => path.endsWith(`/${table}.sql`));
      const [, uuid] = /UUID '(.+?)'/.exec(readFileSync(inWarehouse('store', definition), 'utf8'));
      const parts = store.filter((path) => path.includes(`${uuid}/all_`) && path.split('/').length === 4);
      for (const file of parts) truncateSync(inWarehouse('store', file));
      // More than ClickHouse tolerates by default.
      for (let block = 10_000; block < (table === 'run_total' ? 10_120 : 0); block++) {
        const part = inWarehouse('store', uuid.slice(0, 3), uuid, `all_${block}_${block}_0`);
        cpSync(inWarehouse('store', dirname(parts[0])), part, { recursive: true });
        writeFileSync(join(part, 'checksums.txt'), 'torn');
      }
    }
  }

  it.for(rounds(1, 2000))('after a power cut $lateMs ms into a load, it rebuilds by itself', async ({ lateMs }) => {
    load.add();
    expect(await load.send()).toBe(true);
    await service.sync();
    const stopSending = load.keepSending(service, 100);
    await sleep(200 + lateMs);
    await service.kill();
    await stopSending();
    if (isBlockDevice) volume.dropUnwritten();
    else emptyUnflushedParts();
    const marker = volume.reach('data/clickhouse/unflushed-in-boot');
    writeFileSync(marker, 'an earlier boot', { flag: 'r+' });

    await service.start();
    expect(service.stderr).toContain('the figures are rebuilt');
    await load.expectExact();
    expect((await service.list('/revisions')).filter(({ cause }) => cause === 'rebuild')).toEqual([]);
  });
});
