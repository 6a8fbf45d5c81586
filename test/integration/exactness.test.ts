import fc from 'fast-check';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { verifyInPieces } from '../../core/verify-in-pieces.ts';
import { emptyTable } from '../../infra/clickhouse/clickhouse.ts';
import { planVerification } from '../../warehouse/maintenance/verify.ts';
import { catchUp } from '../../warehouse/write/catch-up.ts';
import { asLeader } from '../../warehouse/write/fold.ts';
import { emptyLibrary } from '../../warehouse/write/library.ts';
import { runCli } from '../support/cli.ts';
import { expectFiguresOfModel, failedChecks } from '../support/expect-figures.ts';
import { exploreOf } from '../support/explore-model.ts';
import { modelOf } from '../support/figures-model.ts';
import { historyOf } from '../support/histories.ts';
import { createFollower, expectLibraryOfModel, libraryOf, withFields } from '../support/library-model.ts';
import { publishedPackage } from '../support/packages.ts';
import { ndjson, report, send } from '../support/reports.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

const SEED = Number(process.env.TEST_SEED ?? 20260310);
const MIDNIGHT = Date.parse('2026-03-10T00:00:00+08:00');
const PATIENCE = { timeout: 60_000, interval: 200 };

const service = useService();
const sent = [];
const follower = createFollower({ pageSize: 25 });
let packs;

/** A history of its own runs, over the same videos and days as the others, cut into parts. */
function partsOfHistory(number, parts) {
  const sources = packs.flatMap((pack) => pack.sources);
  const shape = historyOf({ sources, midnight: MIDNIGHT, runs: 60, videos: 40 * number });
  const [history] = fc.sample(shape, { seed: SEED + number, numRuns: 1, unbiased: true });
  const reports = withFields(history, SEED + number).map((report) => ({
    ...report,
    run_id: `${report.run_id}/${number}`,
  }));
  return Array.from({ length: parts }, (_, part) => reports.filter((_, index) => index % parts === part));
}

async function expectExact() {
  await expectFiguresOfModel(service, packs, sent, service.clock.now());
  return expectLibraryOfModel(service, follower, sent);
}

beforeAll(async () => {
  const sources = {
    queries: ['one', { text: 'two', categories: ['体育', '球类', '足球'] }],
    accounts: [{ url: 'https://www.youtube.com/@three_q7', categories: ['舞蹈', '街舞', '霹雳舞'] }],
  };
  packs = [await publishedPackage(service, sources), await publishedPackage(service, sources)];
});

describe('over shuffled, repeated and revised histories', () => {
  it("the host is not in Singapore's zone", () => {
    expect(new Date(MIDNIGHT).getHours()).not.toBe(0);
  });

  it('the figures equal the model after every delivery', async () => {
    for (const reports of [...partsOfHistory(1, 3), ...partsOfHistory(2, 2)]) {
      sent.push(...reports);
      await send(service, ...reports);
      await expectExact();
    }
  });

  it('also when a fold dies after each of its steps, with more arriving before the next', async () => {
    const { clickhouse, logger } = service.context;
    const command = clickhouse.command;
    const quiet = vi.spyOn(logger, 'error').mockReturnValue();
    const parts = partsOfHistory(3, 6);
    for (const [step, reports] of parts.entries()) {
      let noteDeath;
      const death = new Promise((resolve) => (noteDeath = resolve));
      let stepsRun = 0;
      clickhouse.command = async (sql, parameters) => {
        if (sql.includes('INSERT INTO run_current')) stepsRun = 0;
        await command(sql, parameters);
        if (stepsRun++ !== step) return;
        noteDeath();
        throw new Error('The fold dies here');
      };
      sent.push(...reports);
      await service.ok('POST', '/worker/reports', ndjson(reports));
      const attempt = service.call('POST', '/system/sync');
      await Promise.all([death, attempt]);
    }
    clickhouse.command = command;
    await service.sync();
    quiet.mockRestore();
    await expectExact();
    expect(await failedChecks(service)).toEqual([]);
  });
});

describe('verify and rebuild', () => {
  async function verifyInSmallPieces() {
    const [sizes] = await service.context.clickhouse.query(`
      SELECT intDiv(sum(1 + length(candidates)), 3) AS third, (SELECT intDiv(count(), 3) FROM write_fact) AS writes FROM report`);
    const pieces = await planVerification(service.context, { candidates: sizes.third, writes: sizes.writes });
    return { pieces, ...(await verifyInPieces(pieces, (piece) => service.ok('POST', '/system/verify:piece', piece))) };
  }

  it('name a damaged rollup, primary and fact, and mend them without revising a day', async () => {
    const { clickhouse } = service.context;
    const revisions = await service.list('/revisions');
    const victim = modelOf(sent).primaries[0].run_id;
    await clickhouse.command(`INSERT INTO rollup_daily
      SELECT * REPLACE (candidate_count + 1 AS candidate_count, version + 1 AS version)
      FROM rollup_daily FINAL WHERE business_day = '2026-03-08' LIMIT 1`);
    await clickhouse.command('TRUNCATE TABLE asset_primary');
    await clickhouse.command(
      'ALTER TABLE step_fact DELETE WHERE run_id = {victim: String} SETTINGS mutations_sync = 1',
      { victim },
    );

    const failed = await failedChecks(service);
    expect(failed.map((check) => check.name)).toEqual([
      'facts-complete',
      'run-funnel',
      'primary-attribution',
      'package-ingested',
      'library-total',
      'rollup-daily',
      'sealed-days',
    ]);
    expect(failed[0].differences).toMatchObject([{ subject: victim, figure: 'steps', actual: '0' }]);
    const { pieces, checks } = await verifyInSmallPieces();
    for (const part of ['runs', 'videos', 'days'])
      expect(pieces.filter((piece) => piece.part === part).length).toBeGreaterThan(2);
    const counts = (some) =>
      some.flatMap(({ name, differing_subjects }) => (differing_subjects ? [[name, differing_subjects]] : []));
    expect(counts(checks)).toEqual(counts(failed));
    const damaged = await runCli(service, ['verify']);
    expect([damaged.code, damaged.stdout]).toEqual([
      1,
      expect.stringMatching(/2026-03-08 \w+ youtube" candidate_count: expected/),
    ]);

    expect(await runCli(service, ['rebuild'])).toMatchObject({ code: 0, stdout: 'The rebuild is complete.\n' });
    expect(await expectExact()).toEqual([]);
    expect(await failedChecks(service)).toEqual([]);
    expect(await service.list('/revisions')).toEqual(revisions);
  });

  it('a step that fails is shown, and retried until its cause is mended', async () => {
    const { clickhouse, logger } = service.context;
    const quiet = vi.spyOn(logger, 'error').mockReturnValue();
    const status = async () => (await service.get('/system/rebuild')).rebuild;
    const gauge = async () =>
      (await fetch(`${service.url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })).text();
    await clickhouse.command('RENAME TABLE fetch_fact TO mislaid');
    await service.ok('POST', '/system/rebuild', { confirm: true });
    await expect.poll(async () => (await status()).failure?.attempt_count, PATIENCE).toBeGreaterThan(1);
    const failure = { message: expect.stringContaining('fetch_fact'), failing_since: (await status()).started_at };
    expect(await status()).toMatchObject({ phase: 'clearing', failure });
    expect(await service.get('/monitoring')).toMatchObject({ rebuild: { failure }, retention_failure: null });
    expect(await service.get('/overview')).toMatchObject({ is_rebuilding: true, is_rebuild_failing: true });
    expect(await gauge()).toContain('crawlbook_maintenance_failing{task="rebuild"} 1');

    await clickhouse.command('RENAME TABLE mislaid TO fetch_fact');
    await expect.poll(status, PATIENCE).toBeNull();
    quiet.mockRestore();
    expect(await service.get('/overview')).toMatchObject({ is_rebuilding: false, is_rebuild_failing: false });
    await expect.poll(gauge, PATIENCE).toContain('crawlbook_maintenance_failing{task="rebuild"} 0');
    await expectExact();
  });

  it('a rebuild goes on after a restart, and takes in the reports that came meanwhile', async () => {
    const [reports] = partsOfHistory(4, 1);
    sent.push(...reports);
    await service.ok('POST', '/system/rebuild', { confirm: true });
    await service.ok('POST', '/worker/reports', ndjson(reports));
    await service.restart();
    await service.sync();
    expect(await service.get('/system/rebuild')).toEqual({ rebuild: null });
    await expectExact();
    expect((await service.list('/revisions')).filter(({ cause }) => cause === 'rebuild')).toEqual([]);
  });
});

describe('the library and its feed', () => {
  const confirmed = { reason: 'A test', confirm: true };
  const blocks = new Map();
  const seen = new Set();
  let standing = [];

  async function expectLibrary() {
    await service.sync();
    const changes = await expectLibraryOfModel(service, follower, [...sent, ...standing], [...blocks.keys()]);
    for (const { change } of changes) seen.add(change);
    return changes;
  }
  async function block(name) {
    const target = name.startsWith('youtube:') ? { url: name } : { platform: 'youtube', author_id: name };
    const { items } = await service.ok('POST', '/blocked-videos', { ...target, ...confirmed });
    blocks.set(name, items[0].block_id);
  }
  async function lift(names = [...blocks.keys()]) {
    const block_ids = names.map((name) => blocks.get(name));
    if (names.length > 0) await service.ok('POST', '/blocked-videos:lift', { block_ids, ...confirmed });
    for (const name of names) blocks.delete(name);
  }
  async function deliver(reports) {
    sent.push(...reports);
    await service.ok('POST', '/worker/reports', ndjson(reports));
  }
  const rebuild = () => service.ok('POST', '/system/rebuild', { confirm: true });

  it('equal the model under late, revised and voided reports, undo, blocks and rebuild', async () => {
    const [live, batches] = [partsOfHistory(5, 4), []];
    const history = partsOfHistory(6, 1)[0];
    const runs = [...new Set(history.map((report) => report.run_id))];
    const files = [0, 1].map((half) => history.filter((report) => runs.indexOf(report.run_id) % 2 === half));
    const someVideos = (pick) => Object.keys(follower.copy).filter((_, index) => index % 20 === pick % 20);

    const ACTIONS = {
      deliver: () => deliver(live.pop()),
      async backfill() {
        const reports = files.pop();
        batches.push({ reports, ...(await service.ok('POST', '/backfills', ndjson(reports))) });
      },
      async undo() {
        await service.ok('POST', `/backfills/${batches.shift().batch_id}/undo`, confirmed);
      },
      blockVideos: (pick) => Promise.all(someVideos(pick).map(block)),
      blockAuthor: (pick) => block(['ANA', 'bo', '陈'][pick % 3]),
      lift: (pick) => lift([...blocks.keys()].filter((_, index) => index % 2 === pick % 2)),
      rebuild,
    };
    const names = [...Array(4).fill('deliver'), 'undo', 'blockVideos', 'blockAuthor', 'blockAuthor', 'lift', 'rebuild'];
    const plan = fc.tuple(fc.shuffledSubarray(names, { minLength: names.length }), fc.infiniteStream(fc.nat(59)));
    const [[order, picks]] = fc.sample(plan, { seed: SEED, numRuns: 1, unbiased: true });
    for (const [index, name] of ['backfill', 'backfill', ...order].entries()) {
      await ACTIONS[name](picks.next().value);
      standing = batches.flatMap(({ reports }) => reports);
      // Every other action meets the one before it still under way.
      if (index % 2 === 1) await expectLibrary();
    }
    await ACTIONS.undo();
    standing = [];
    await lift();
    await expectLibrary();
    expect([...seen].sort()).toEqual(['added', 'removed', 'updated']);

    // A repeat is no change, and a job that starts now comes to the same copy.
    await deliver(sent.slice(-40));
    expect(await expectLibrary()).toEqual([]);
    await expectLibraryOfModel(service, createFollower(), sent);
    expect(await failedChecks(service)).toEqual([]);
  });

  it('say each change once, whichever of its writes fails', async () => {
    const { clickhouse, logger } = service.context;
    const { command } = clickhouse;
    const quiet = vi.spyOn(logger, 'error').mockReturnValue();
    const deaths = ['library_stale', 'library_draft', 'library_video', 'library_change'];
    clickhouse.command = async (sql, parameters) => {
      await command(sql, parameters);
      if (sql.includes(`INSERT INTO ${deaths[0]} `)) throw new Error(`It dies after writing ${deaths.shift()}`);
    };
    const before = libraryOf(sent);
    await deliver(partsOfHistory(7, 1)[0]);
    await expect.poll(async () => (await service.call('POST', '/system/sync')).status, PATIENCE).toBe(200);
    clickhouse.command = command;
    quiet.mockRestore();
    expect(deaths).toEqual([]);
    const added = (await expectLibrary()).filter(({ change }) => change === 'added').map(({ asset_key }) => asset_key);
    expect(added.sort()).toEqual(
      Object.keys(libraryOf(sent))
        .filter((key) => !(key in before))
        .sort(),
    );
  });

  /** Runs `meanwhile` around the next draft of videos, which it is handed as a function. */
  async function aroundDraft(meanwhile) {
    const { clickhouse } = service.context;
    const { command } = clickhouse;
    await new Promise((resolve) => {
      clickhouse.command = async (sql, ...rest) => {
        if (!sql.includes('INSERT INTO library_draft (')) return command(sql, ...rest);
        clickhouse.command = command;
        const done = meanwhile(() => command(sql, ...rest));
        resolve(done);
        await done;
      };
    });
  }

  it('let a fold pass a draft, and then catch up with it', async () => {
    const [first, second] = partsOfHistory(8, 2);
    const passing = aroundDraft(async (draft) => {
      await draft();
      await deliver(second);
      await service.context.log.waitForReader('warehouse', AbortSignal.timeout(PATIENCE.timeout));
      await catchUp(service.context, AbortSignal.timeout(PATIENCE.timeout));
    });
    await deliver(first);
    await Promise.all([passing, service.sync()]);
    await expectLibrary();
  });

  it('drop a draft that was made from the half-filled facts of a rebuild', async () => {
    const spoiling = aroundDraft(async (draft) => {
      await emptyTable(service.context.clickhouse, 'write_fact');
      await draft();
      await rebuild();
      await catchUp(service.context, AbortSignal.timeout(PATIENCE.timeout));
    });
    await deliver(sent.slice(-40));
    await Promise.all([spoiling, service.sync()]);
    expect(await expectLibrary()).toEqual([]);
  });

  it('name a video whose block came and went, to a job that began at `now`', async () => {
    const { cursor, items } = await service.get('/library/changes?cursor=now');
    expect([cursor, items]).toEqual([follower.cursor, []]);
    const [asset_key] = Object.keys(follower.copy);
    await asLeader(service.context, () => block(asset_key).then(() => lift()));
    expect(await expectLibrary()).toMatchObject([{ asset_key, change: 'updated' }]);
  });

  it('are verified, and mended by a rebuild', async () => {
    const { clickhouse } = service.context;
    const [lost, stray] = [Object.keys(follower.copy)[0], 'youtube:v9999999999'];
    await clickhouse.command(
      'INSERT INTO library_video SELECT * REPLACE ({stray: String} AS asset_key) FROM library_video FINAL LIMIT 1',
      { stray },
    );
    await clickhouse.command('DELETE FROM library_video WHERE asset_key = {lost: String}', { lost });
    expect(await failedChecks(service)).toMatchObject([
      { name: 'library-videos', differing_subjects: 2 },
      { name: 'library-feed', differing_subjects: 2 },
    ]);
    await rebuild();
    expect(await expectLibrary()).toMatchObject([{ asset_key: lost, change: 'updated' }]);
    expect(await failedChecks(service)).toEqual([]);
  });

  it('refuse a cursor that is mistyped, or from a history that was lost', async () => {
    const ask = async (cursor) => (await service.call('GET', `/library/changes?cursor=${cursor}`)).body.error?.code;
    expect(await ask('x')).toBe('INVALID_CURSOR');
    await asLeader(service.context, () => emptyLibrary(service.context));
    await service.sync();
    expect(await ask(follower.cursor)).toBe('CURSOR_LOST');
    Object.assign(follower, { copy: {}, cursor: '' });
    await expectLibrary();
  });
});

// Last, because it adds runs that are older than the week which the tests above compare.
describe('Explore', () => {
  const TIMES = ['business_day', 'week', 'month', 'hour'];
  const CATEGORIES = ['category_l1', 'category_l2', 'category_l3'];
  const DIMENSIONS = [...TIMES, 'package_id', 'source_id', 'source_type', 'platform', ...CATEGORIES];
  const STAGES = ['canonical_count', 'business_pass_count', 'download_success_count', 'asset_write_count'];
  const MEASURES = ['run_count', 'failed_run_count', 'candidate_count', ...STAGES, 'ingested_count', 'ingest_rate'];
  const groupingsOf = (names, most) =>
    most === 0
      ? [[]]
      : [[], ...names.flatMap((name, at) => groupingsOf(names.slice(at + 1), most - 1).map((rest) => [name, ...rest]))];

  const explore = (query) => service.ok('POST', '/explore', query);
  let world;

  beforeAll(async () => {
    const gone = await publishedPackage(service, { queries: ['gone'] });
    const clips = await publishedPackage(service, { queries: [{ text: 'clips', platform: 'tiktok' }] });
    const sources = [...packs, gone].flatMap((pack) => pack.sources);
    const shape = historyOf({ sources, midnight: MIDNIGHT - 8 * DAY, runs: 60, videos: 400 });
    const [aroundMarch] = fc.sample(shape, { seed: SEED, numRuns: 1, unbiased: true });
    // At this time of day, and a moment later, on each of the days that can stand against today.
    const now = service.clock.now().getTime();
    const aroundNow = Array.from({ length: 40 }, (_, days) => now - (days + 1) * DAY).flatMap((at) => [at, at + 1]);
    const counts = { candidate_count: 5, asset_write_count: 1 };
    const reports = [...aroundMarch, ...aroundNow.map((at) => report(clips.sources[0], at, { counts }))];
    sent.push(...reports);
    await send(service, ...reports);
    await service.ok('POST', `${gone.path}/pause`, { confirm: true });
    await service.ok('DELETE', `${gone.path}?confirm=true`);
    world = { reports: sent, sources: [...sources, ...clips.sources], deletedPackages: [gone.id], now };
  });

  /** Queries of one grouping. Filters take values that occur, so that most of them leave rows. */
  function queriesBy(dimensions) {
    const day = fc.constantFrom(
      '02-01',
      '02-27',
      '02-28',
      '03-01',
      '03-02',
      '03-07',
      '03-08',
      '03-09',
      '03-10',
      '03-14',
    );
    const range = fc.tuple(day, day).map((days) => {
      const [from, to] = days.toSorted().map((text) => `2026-${text}`);
      return { from, to };
    });
    const everything = { measures: [], from: '2026-02-01', to: '2026-03-10' };
    const filter = fc.constantFrom(...DIMENSIONS).chain((name) => {
      const values = exploreOf(world, { ...everything, dimensions: [name] }).rows.map((row) => row[name]);
      const all = name === 'package_id' ? [...values, ...world.deletedPackages] : values;
      return fc.subarray(all, { minLength: Math.ceil(all.length / 2) }).map((some) => [name, some]);
    });
    const sort = fc.record({
      by: fc.constantFrom(...MEASURES, ...dimensions),
      direction: fc.constantFrom('asc', 'desc'),
      of: fc.constantFrom('value', 'change', 'change_size'),
    });
    const often = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 3 });
    return fc
      .record({
        measures: fc.shuffledSubarray(MEASURES, { minLength: 1 }),
        dimensions: fc.shuffledSubarray(dimensions, { minLength: dimensions.length }),
        range,
        compare: often(range),
        filters: fc.array(filter, { maxLength: 2 }).map(Object.fromEntries),
        sort: often(sort),
        limit: often(fc.integer({ min: 1, max: 8 })),
      })
      .map(({ range, sort, ...query }) => ({
        ...query,
        ...range,
        sort: sort && (query.compare && MEASURES.includes(sort.by) ? sort : { ...sort, of: 'value' }),
      }));
  }

  it('equals the model in every grouping, with filters, a comparison, a sort and a limit', async () => {
    const answers = [];
    for (const [index, dimensions] of groupingsOf(DIMENSIONS, 3).entries()) {
      const [query] = fc.sample(queriesBy(dimensions), { seed: SEED + index, numRuns: 1, unbiased: true });
      const answer = await explore(query);
      const { rows, total, row_count } = answer;
      expect({ rows, total, row_count }, JSON.stringify(query)).toEqual(exploreOf(world, query));
      answers.push(answer);
    }
    expect(answers).toHaveLength(232);
    const howOften = (holds) => answers.filter(holds).length;
    expect(howOften(({ compare }) => compare?.until)).toBeGreaterThan(10);
    expect(howOften(({ range }) => range.until)).toBeGreaterThan(5);
    expect(howOften(({ rows }) => rows.at(-1)?.is_other)).toBeGreaterThan(10);
    expect(howOften(({ rows }) => rows.some((row) => row.run_count === 0))).toBeGreaterThan(10);
    expect(howOften(({ rows }) => rows.some((row) => row.canonical_count === null))).toBeGreaterThan(10);
  }, 120_000);

  it('cuts the range when the comparison holds today, as do its download and Explain', async () => {
    const [day, today] = ['2026-03-03', '2026-03-10'];
    const query = { measures: ['candidate_count'], from: day, to: '2026-03-05', compare: { from: today, to: today } };
    const range = { from: day, to: day, until: '2026-03-03T12:00:00.000+08:00' };
    const compare = { ...query.compare, until: null };
    // Of that day's two runs, one started at noon and the other a millisecond later.
    expect(await explore(query)).toMatchObject({ range, compare, total: { candidate_count: 5 } });
    const { bytes } = await service.call('POST', '/explore:export?format=csv', query);
    expect(bytes.toString()).toMatch(/\(2026-03-03 12:00\).*\(2026-03-10, unfinished\)/);

    const explained = await service.get(
      `/explain?from=${day}&to=${query.to}&compare_from=${today}&compare_to=${today}`,
    );
    const mirrored = await service.get(`/explain?from=${today}&to=${today}&compare_from=${day}&compare_to=${query.to}`);
    expect(explained).toMatchObject({ ...range, compare, ingested_count: mirrored.previous_ingested_count });
  });

  it('and the overview set today against the same part of that day a week before', async () => {
    const before = { from: '2026-02-25', to: '2026-03-03' };
    const week = { from: '2026-03-04', to: '2026-03-10', compare: before };
    const query = {
      ...week,
      measures: ['candidate_count', 'ingested_count', 'ingest_rate'],
      dimensions: ['business_day'],
    };
    const { rows, total } = exploreOf(world, query);
    const compare = { ...before, until: '2026-03-03T12:00:00.000+08:00' };
    expect(await explore(query)).toMatchObject({ compare, unfinished_day: '2026-03-10' });
    // Of that day's two runs, one started at noon and the other a millisecond later.
    expect(rows.at(-1).previous.candidate_count).toBe(5);
    expect((await service.get('/overview')).previous).toEqual({
      ...compare,
      candidate_count_7d: total.previous.candidate_count,
      ingested_count_7d: total.previous.ingested_count,
      ingest_rate_7d: total.previous.ingest_rate,
      ingested_count_yesterday: rows.at(-2).previous.ingested_count,
      ingested_count_today: 1,
    });
  });
});
