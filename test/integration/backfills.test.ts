import { createHash, randomUUID } from 'node:crypto';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parseReport } from '../../core/report/parse-report.ts';
import { readRecords } from '../../ingest/backfills/read-records.ts';
import { connect, RemoteError } from '../../server/commands/remote.ts';
import { sendBackfill } from '../../server/commands/send-backfill.ts';
import { runCli } from '../support/cli.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, candidates, ndjson, report, send } from '../support/reports.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

const service = useService();
const noon = (day) => `2026-03-${String(day).padStart(2, '0')}T12:00:00+08:00`;
const newPackage = () => publishedPackage(service, { queries: ['one'] });
const run = (pack, day, firstVideo, count, overrides = {}) =>
  report(pack.sources[0], noon(day), { candidates: candidates(firstVideo, count, 4, noon(day)), ...overrides });
const load = (reports, query = '') => service.ok('POST', `/backfills?${query}`, ndjson(reports));
const undo = (id) => service.ok('POST', `/backfills/${id}/undo`, { confirm: true, reason: 'wrong file' });
const daily = (pack) => service.list(`${pack.path}/daily?from=2026-03-01&to=2026-03-10`);

/** Ingested videos by day of the month. */
async function ingested(pack) {
  await service.sync();
  const days = (await daily(pack)).filter((day) => day.ingested_count > 0);
  return Object.fromEntries(days.map((day) => [Number(day.business_day.slice(-2)), day.ingested_count]));
}

let folder;
beforeAll(async () => void (folder = await mkdtemp(join(tmpdir(), 'crawlbook-backfill-'))));
afterAll(() => rm(folder, { recursive: true }));
async function fileOf(content) {
  const path = join(folder, randomUUID());
  await writeFile(path, content);
  return path;
}

describe('a batch', () => {
  test('takes several requests, each once, and is audited', async () => {
    const pack = await newPackage();
    const { batch_id } = await load([run(pack, 1, 0, 2)], 'reason=outage&partial=true&position=1');
    const rest = [run(pack, 2, 2, 3), run(pack, 2, 9, 1, { package_id: null })];
    expect(await load(rest, `batch_id=${batch_id}&position=3`)).toEqual({ batch_id, accepted: 2 });
    expect(await load(rest, `batch_id=${batch_id}&position=3`)).toEqual({ batch_id, accepted: 0 });

    expect(await ingested(pack)).toEqual({ 1: 2, 2: 3 });
    expect(await service.get(`/backfills/${batch_id}`)).toMatchObject({
      status: 'loaded',
      reason: 'outage',
      accepted_count: 3,
      held_count: 1,
      revised_day_count: 2,
      days: [{ business_day: '2026-03-01', run_count: 1, is_revised: true }, { business_day: '2026-03-02' }],
    });
    await undo(batch_id);
    const audit = await service.list(`/audit-log?batch_id=${batch_id}`);
    expect(audit.map(({ action }) => action)).toEqual(['backfill.undo', 'backfill.load', 'backfill.load']);
    expect(audit[0].after_value.status).toBe('undone');
    expect((await service.call('POST', `/backfills?batch_id=${batch_id}`, ndjson(rest))).status).toBe(409);
  });

  test('is recognised by a dry run of the same file, until it is undone', async () => {
    const file = [run(await newPackage(), 1, 0, 1)];
    const earlier = async () => (await load(file, 'dry_run=true')).earlier_load;
    expect(await earlier()).toBeNull();
    const { batch_id } = await load(file);
    const file_sha256 = createHash('sha256').update(ndjson(file)).digest('hex');
    expect(await earlier()).toMatchObject({ batch_id, file_sha256 });
    await undo(batch_id);
    expect(await earlier()).toBeNull();
  });

  test('takes no reason that is only spaces, nor does its undo', async () => {
    const file = [run(await newPackage(), 1, 0, 1)];
    expect((await service.call('POST', '/backfills?reason=%20%E3%80%80', ndjson(file))).status).toBe(400);
    const { batch_id } = await load(file, 'reason=');
    expect((await service.call('POST', `/backfills/${batch_id}/undo`, { confirm: true, reason: ' ' })).status).toBe(
      400,
    );
  });

  test('is not started by a malformed request', async () => {
    const before = await service.list('/backfills');
    const { body } = await service.call('POST', '/backfills', '\n{"run_id":1}');
    expect(body.error.details).toMatchObject({ line: 2, field: 'run_id' });
    expect(await service.list('/backfills')).toEqual(before);
  });
});

describe('an undo', () => {
  const heldOf = ({ run_id }) => service.list(`/unassigned-queue?status=all&run_id=${run_id}`);
  async function assign(pack, { run_id }) {
    const { source_id } = pack.sources[0];
    await service.ok('POST', '/unassigned-queue:assign', { filter: { run_id }, source_id });
  }

  test('opens again the held live report that the backfill had settled', async () => {
    const pack = await newPackage();
    const live = run(pack, 4, 0, 2, { package_id: null });
    await send(service, live);
    const { batch_id } = await load([{ ...live, package_id: pack.id }]);
    expect([await ingested(pack), await heldOf(live)]).toMatchObject([{ 4: 2 }, [{ status: 'resolved' }]]);
    await undo(batch_id);
    expect(await ingested(pack)).toEqual({});
    expect(await heldOf(live)).toMatchObject([{ status: 'open' }]);
    await assign(pack, live);
    expect(await ingested(pack)).toEqual({ 4: 2 });
  });

  test('leaves a held report that also came live free to be counted', async () => {
    const pack = await newPackage();
    const stray = run(pack, 4, 0, 2, { package_id: null });
    const { batch_id } = await load([stray]);
    await service.sync();
    await send(service, stray);
    await undo(batch_id);
    await assign(pack, stray);
    expect(await ingested(pack)).toEqual({ 4: 2 });
  });

  test.each([
    ['second', 'after'],
    ['second', 'before'],
    ['first', 'after'],
    ['first', 'before'],
  ])('of the %s of two loads leaves their held report to the other, assigned %s', async (which, when) => {
    const pack = await newPackage();
    const stray = run(pack, 4, 0, 2, { package_id: null });
    const ids = [(await load([stray])).batch_id, (await load([stray])).batch_id];
    const [gone, kept] = which === 'first' ? ids : ids.toReversed();
    await service.sync();
    for (const id of ids) expect((await service.get(`/backfills/${id}`)).held_count).toBe(1);
    if (when === 'before') await assign(pack, stray);
    await undo(gone);
    if (when === 'after') await assign(pack, stray);
    expect(await ingested(pack)).toEqual({ 4: 2 });
    expect(await heldOf(stray)).toMatchObject([{ status: 'resolved', batch_id: kept }]);
    await undo(kept);
    expect([await ingested(pack), await heldOf(stray)]).toMatchObject([{}, [{ status: 'undone' }]]);
  });

  test('ends its held reports and their assignments, so that the next load starts afresh', async () => {
    const pack = await newPackage();
    const file = [0, 1].map((video) => run(pack, 4, video, 1, { package_id: null }));
    const { batch_id } = await load(file);
    await service.sync();
    await assign(pack, file[0]);
    expect(await undo(batch_id)).toMatchObject({ held_count: 0 });
    const ended = { status: 'undone', assigned_source_id: null };
    const filter = { batch_id, status: 'all' };
    expect(await service.list(`/unassigned-queue?${new URLSearchParams(filter)}`)).toMatchObject([ended, ended]);
    expect(await service.ok('POST', '/unassigned-queue:retry', { filter })).toMatchObject({
      skipped_for: [{ reason_code: 'BATCH_UNDONE', count: 2 }],
    });

    await load(file);
    expect(await ingested(pack)).toEqual({});
    expect(await heldOf(file[0])).toMatchObject([{ status: 'open', assigned_source_id: null }, ended]);
    await assign(pack, file[0]);
    expect(await ingested(pack)).toEqual({ 4: 1 });
  });

  test('leaves resolved a live report that another backfill settles too', async () => {
    const pack = await newPackage();
    const live = run(pack, 4, 0, 2, { package_id: null });
    await send(service, live);
    const file = [{ ...live, package_id: pack.id }];
    const [first, second] = [await load(file), await load(file)];
    await undo(second.batch_id);
    expect(await heldOf(live)).toMatchObject([{ status: 'resolved' }]);
    await undo(first.batch_id);
    expect(await heldOf(live)).toMatchObject([{ status: 'open' }]);
  });

  test('brings back the earlier revision and its primaries, and keeps what also came live', async () => {
    const pack = await newPackage();
    const [first, both] = [run(pack, 5, 0, 3), run(pack, 6, 10, 1)];
    await send(service, first, both);
    const file = [run(pack, 5, 0, 4, { run_id: first.run_id, revision: 2 }), run(pack, 2, 0, 2), both];
    const { batch_id } = await load(file);
    expect(await ingested(pack)).toEqual({ 2: 2, 5: 2, 6: 1 });

    expect((await service.call('POST', `/backfills/${batch_id}/undo`, {})).status).toBe(400);
    expect(await undo(batch_id)).toMatchObject({ status: 'undone', undo_reason: 'wrong file' });
    expect(await ingested(pack)).toEqual({ 5: 3, 6: 1 });

    await load([run(pack, 5, 0, 9, { run_id: first.run_id, revision: 2 }), ...file.slice(1)]);
    expect(await ingested(pack)).toEqual({ 2: 2, 5: 7, 6: 1 });
  });

  test('covers reports that are still in the log', async () => {
    const pack = await newPackage();
    await undo((await load([run(pack, 3, 0, 2)])).batch_id);
    expect(await ingested(pack)).toEqual({});
  });

  test('that failed halfway is finished without being asked for again', async () => {
    const pack = await newPackage();
    const { batch_id } = await load([run(pack, 3, 0, 2)]);
    expect(await ingested(pack)).toEqual({ 3: 2 });
    const failing = vi.spyOn(service.context.log, 'waitForReader').mockRejectedValue(new Error('A planted fault'));
    await expect(undo(batch_id)).rejects.toThrow();
    failing.mockRestore();
    expect(await ingested(pack)).toEqual({});
    expect((await service.get(`/backfills/${batch_id}`)).status).toBe('undone');
  });
});

describe('a dry run', () => {
  test('sorts reports across its requests, and leaves no trace', async () => {
    const pack = await newPackage();
    const stored = run(pack, 10, 0, 3, { revision: 2 });
    await send(service, stored);
    const traces = () => Promise.all(['/backfills', '/quality-queue', '/unassigned-queue'].map(service.list));
    const before = await traces();

    const early = run(pack, 2, 0, 2);
    const { preview_id } = await load([early, stored, { ...stored, revision: 1 }], 'dry_run=true&partial=true');
    const rest = [{ ...early, candidates: [] }, early, run(pack, 2, 5, 1, { package_id: null })];
    const preview = await load(rest, `dry_run=true&preview_id=${preview_id}`);

    expect(preview.reports).toEqual({ new: 1, repeated: 2, superseded: 1, held: 2 });
    expect(preview.held).toContainEqual(expect.objectContaining({ reason_code: 'REVISION_CONFLICT', count: 1 }));
    expect(preview.days).toMatchObject([
      { business_day: '2026-03-02', is_sealed: true, before: { ingested_count: 0 }, after: { ingested_count: 2 } },
      { business_day: '2026-03-10', is_sealed: false, before: { ingested_count: 3 }, after: { ingested_count: 1 } },
    ]);
    expect(await ingested(pack)).toEqual({ 10: 3 });
    expect(await traces()).toEqual(before);
  });

  test('gives the days and figures that loading then gives, on random histories', async () => {
    const packs = [await newPackage(), await newPackage()];
    const upTo = (max, min = 0) => fc.integer({ min, max });
    const shape = fc.record({
      run: upTo(14),
      revision: upTo(3, 1),
      pack: upTo(1),
      day: upTo(9, 1),
      kind: fc.constantFrom('succeeded', 'succeeded', 'succeeded', 'filtered', 'voided', 'counts'),
      videos: fc.uniqueArray(upTo(12), { maxLength: 6 }),
    });
    const rounds = fc.sample(fc.array(shape, { minLength: 24, maxLength: 24 }), {
      seed: 4,
      numRuns: 3,
      unbiased: true,
    });
    const figures = async () => {
      const days = await Promise.all(packs.map(daily));
      return new Map(days.flatMap((rows, at) => rows.map((row) => [`${row.business_day} ${packs[at].id}`, row])));
    };

    for (const [round, shapes] of rounds.entries()) {
      const reports = shapes.map(({ run, revision, pack, day, kind, videos }) =>
        report(packs[pack].sources[0], noon(day), {
          run_id: `random-${run + round * 3}`,
          revision: revision + round,
          ...(kind === 'counts'
            ? { counts: { candidate_count: 9, asset_write_count: videos.length } }
            : { status: kind, candidates: videos.map((video) => candidate(video, video % 5 ? 4 : 1, noon(9))) }),
        }),
      );
      const before = await figures();
      const { preview_id } = await load(reports.slice(0, 12), 'dry_run=true&partial=true');
      const preview = await load(reports.slice(12), `dry_run=true&preview_id=${preview_id}`);
      const { batch_id } = await load(reports);
      await service.sync();
      const after = await figures();

      expect(preview.days.length).toBeGreaterThan(3);
      expect(await service.list(`/quality-queue?status=all&batch_id=${batch_id}`)).toHaveLength(preview.reports.held);
      const predicted = new Map(preview.days.map((day) => [`${day.business_day} ${day.package_id}`, day]));
      const names = Object.keys(preview.days[0].after);
      const countsOf = (row) => Object.fromEntries(names.map((name) => [name, row[name]]));
      expect([...after.keys()]).toEqual(expect.arrayContaining([...predicted.keys()]));
      for (const [key, row] of after) {
        const was = countsOf(before.get(key));
        expect(predicted.get(key) ?? { before: was, after: was }).toMatchObject({ before: was, after: countsOf(row) });
      }
      if (round === 1) await undo(batch_id).then(service.sync);
    }
  });
});

describe('a file', () => {
  const sample = (name) => fileURLToPath(new URL(`../fixtures/backfill/${name}`, import.meta.url));
  async function recordsOf(path) {
    const records = [];
    for await (const record of readRecords(path)) records.push(record);
    return records;
  }
  const plain = (key, value) => (value && key.endsWith('_at') ? Date.parse(value) : (value ?? undefined));
  const reportsOf = async (path) =>
    JSON.stringify(
      (await recordsOf(path)).map((r) => parseReport(r.bytes)),
      plain,
    );

  test.each(['snappy.parquet', 'zstd.parquet', 'file.arrow', 'stream.arrow'])(
    'reads from pyarrow: %s',
    async (name) => {
      expect(await reportsOf(sample(`sample-${name}`))).toBe(await reportsOf(sample('sample.ndjson')));
    },
  );

  test('is refused if its times have no zone, or if it was cut short', async () => {
    await expect(recordsOf(sample('sample-no-zone.parquet'))).rejects.toThrow('started_at holds times without');
    await expect(recordsOf(await fileOf(gzipSync('{}\n').subarray(0, -5)))).rejects.toThrow('unexpected end of file');
    for (const name of ['sample-zstd.parquet', 'sample-file.arrow', 'sample-stream.arrow']) {
      const cut = await fileOf((await readFile(sample(name))).subarray(0, -100));
      await expect(recordsOf(cut), name).rejects.toThrow('Cannot read');
    }
  });

  test.each(['utf8', 'utf16le'])(
    'numbers lines across chunks, with a byte order mark and CRLF, in %s',
    async (name) => {
      const long = JSON.stringify('长'.repeat(700_000));
      const records = await recordsOf(await fileOf(gzipSync(Buffer.from(`\ufeff1\r\n\r\n${long}\r\n4`, name))));
      expect(records.map(({ number, bytes }) => [number, bytes.toString()])).toEqual([
        [1, '1'],
        [3, long],
        [4, '4'],
      ]);
    },
  );

  test('waits for a busy server, and resumes after an interruption', async () => {
    const pack = await newPackage();
    const lines = [0, 1, 2].map((at) => JSON.stringify(run(pack, 4, at, 1)).padEnd(at < 2 ? 4.5 * 2 ** 20 : 0));
    const path = await fileOf(lines.join('\n'));
    const options = { file: { name: 'a', sha256: createHash('sha256').update(path).digest('hex') } };
    const remote = connect({ url: service.url }, { CRAWLBOOK_TOKEN: ADMIN_TOKEN });
    const json = vi.fn(remote.json).mockRejectedValueOnce(new RemoteError(429, 'WAREHOUSE_BUSY', 'Busy'));
    const interrupted = { ...options, onProgress: () => json.mockRejectedValueOnce(new Error('Interrupted')) };
    await expect(sendBackfill({ json }, readRecords(path), interrupted)).rejects.toThrow('Interrupted');

    const resumed = await sendBackfill(remote, readRecords(path), options);
    expect(resumed).toMatchObject({ accepted: 1, earlier: { status: 'loading', position: 2 } });
    expect(await sendBackfill(remote, readRecords(path), options)).toMatchObject({
      batch_id: resumed.batch_id,
      accepted: 0,
    });
    expect(await ingested(pack)).toEqual({ 4: 3 });
  });

  test('is previewed, loaded and undone by the command, which names a bad line', async () => {
    const pack = await newPackage();
    const path = await fileOf(`${ndjson([run(pack, 4, 0, 3)])}\n\n{"run_id":"x"}\n`);
    const aside = join(folder, 'invalid.ndjson');
    const backfill = (...args) => runCli(service, ['backfill', ...args]);
    const [stopped, preview] = await Promise.all([
      backfill(path, '--reason', 'outage'),
      backfill(path, '--dry-run', '--skip-invalid', aside),
    ]);
    expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining('line 3: revision') });
    expect(preview.stdout).toMatch(/2026-03-04 +yes +0 -> 1 \(\+1\) +0 -> 3 \(\+3\)/);

    const { stdout } = await backfill(path, '--reason', '补数 & more', '--skip-invalid', aside);
    const [batchId] = stdout.match(/bf_\w+/);
    expect(await readFile(aside, 'utf8')).toBe('{"run_id":"x"}\n');
    expect((await service.get(`/backfills/${batchId}`)).reason).toBe('补数 & more');
    expect(await ingested(pack)).toEqual({ 4: 3 });
    expect((await backfill('--undo', batchId, '--yes')).code).toBe(0);
    expect(await ingested(pack)).toEqual({});
  });
});
