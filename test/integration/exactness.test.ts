import fc from 'fast-check';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { runCli } from '../support/cli.ts';
import { expectFiguresOfModel, failedChecks } from '../support/expect-figures.ts';
import { modelOf } from '../support/figures-model.ts';
import { historyOf } from '../support/histories.ts';
import { publishedPackage } from '../support/packages.ts';
import { ndjson, send } from '../support/reports.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

const SEED = Number(process.env.TEST_SEED ?? 20260310);
const MIDNIGHT = Date.parse('2026-03-10T00:00:00+08:00');
const PATIENCE = { timeout: 60_000, interval: 200 };

const service = useService();
const sent = [];
let packs;

/** A history of its own runs, over the same videos and days as the others, cut into parts. */
function partsOfHistory(number, parts) {
  const sources = packs.flatMap((pack) => pack.sources);
  const shape = historyOf({ sources, midnight: MIDNIGHT, runs: 60, videos: 40 * number });
  const [history] = fc.sample(shape, { seed: SEED + number, numRuns: 1, unbiased: true });
  const reports = history.map((report) => ({ ...report, run_id: `${report.run_id}/${number}` }));
  return Array.from({ length: parts }, (_, part) => reports.filter((_, index) => index % parts === part));
}

const expectExact = () => expectFiguresOfModel(service, packs, sent, service.clock.now());

beforeAll(async () => {
  const sources = { queries: ['one', 'two'], accounts: [{ url: 'https://www.youtube.com/@three_q7' }] };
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
      'rollup-daily',
      'sealed-days',
    ]);
    expect(failed[0].differences).toMatchObject([{ subject: victim, figure: 'steps', actual: '0' }]);
    const damaged = await runCli(service, ['verify']);
    expect([damaged.code, damaged.stdout]).toEqual([
      1,
      expect.stringMatching(/2026-03-08 \w+ youtube" candidate_count: expected/),
    ]);

    expect(await runCli(service, ['rebuild'])).toMatchObject({ code: 0, stdout: 'The rebuild is complete.\n' });
    await expectExact();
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
