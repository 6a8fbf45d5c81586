import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { calibrate } from '../../sampler/calibration/calibrate.ts';
import { rateOf } from '../../sampler/calibration/evaluate.ts';
import { inChange } from '../../sampler/tables/tally.ts';
import { expectText, settled, stat, useBrowser } from '../support/browser.ts';
import { routesOf, visitAll } from '../support/every-page.ts';
import { population } from '../support/labelled-domains.ts';
import { SAMPLER_TOKEN, until, useSampler } from '../support/sampler.ts';

const LONG_DOMAIN = `partial.${'a'.repeat(60)}.test`;
const MARKUP = '<b>Tea</b> & <img src=x> biscuits';

const folder = mkdtempSync(join(tmpdir(), 'crawlbook-test-'));
const calibrationFile = join(folder, 'calibration.json');

beforeAll(() => {
  const labelled = { language: 'zh', labelled_by: 'model' };
  const domains = [...population(10, 'ssr', [0.05], labelled), ...population(10, 'csr', [0.9], labelled)];
  const calibration = calibrate(domains, 1, new Date());
  calibration.settings.page_sample_count = 2;
  writeFileSync(calibrationFile, JSON.stringify(calibration));
});
afterAll(() => rmSync(folder, { recursive: true }));

const sampler = useSampler({ config: { calibrationFile } });
const browser = useBrowser(sampler);

beforeAll(async () => {
  await sampler.judge(LONG_DOMAIN, 'ssr.test', 'silent.test');
  while (!(await sampler.get('/domains/silent.test')).exported_at) await sampler.nextCheck('silent.test');
  await sampler.ok('POST', '/claims', { claimant: 'partner' });
});

async function openSignedIn(options) {
  const page = await browser.open(options);
  await page.request.post('/v1/session', { data: { token: SAMPLER_TOKEN, name: 'Lin' } });
  return page;
}

function serveShop(url, isRendered) {
  if (url.hostname !== 'shop.test' || url.pathname !== '/') return;
  const words = Array.from({ length: 100 }, (_, index) => `the price${index}`).join(' ');
  const built = isRendered ? `${MARKUP.replaceAll('<', '&lt;')} ${words}<img src="/tea.jpg">` : '';
  const html = `<html lang="en"><p>Welcome to our shop.</p><div id="root">${built}</div><script src="/app.js"></script>`;
  const answer = { status: 200, final_url: url.href, content_type: 'text/html', body_base64: btoa(html) };
  return [200, { ...answer, failed_data_calls: [{ url: `${url.origin}/api/prices`, status: 403 }] }];
}

test('an operator signs in, submits a domain, reads its evidence, overrules it and finds that audited', async () => {
  sampler.downloader.kinds.set('shop.test', 'csr');
  sampler.downloader.intercept = serveShop;
  const page = await browser.open();
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const region = (name) => page.getByRole('region', { name, exact: true });
  const dialog = page.getByRole('dialog');

  await page.goto('/domains');
  await page.getByLabel('Your name').fill('Lin');
  await page.getByLabel('Token').fill('not the token');
  await button('Sign in').click();
  await expectText(page.getByRole('alert')).toContain('This token is wrong');
  await page.goto(`${page.url()}#token=${SAMPLER_TOKEN}`);
  await expect.poll(() => page.getByLabel('Token').inputValue()).toBe(SAMPLER_TOKEN);
  await button('Sign in').click();

  await button('Submit domains').click();
  await dialog.getByLabel('Host names').fill('Shop.test, bad_name!');
  await button('Submit', dialog).click();
  await expectText(dialog.getByRole('alert')).toContain('bad_name!');
  await dialog.getByLabel('Host names').fill('Shop.test');
  await button('Submit', dialog).click();
  await page.getByRole('link', { name: 'csr', exact: true }).click();
  await page.waitForURL('/domains?verdict=csr');
  await page.getByRole('link', { name: 'shop.test' }).click();

  await expectText(region('Rule')).toContain('csr · Client-rendered');
  const home = page.getByRole('article', { name: /shop\.test\/$/ });
  await expectText(home.getByRole('group', { name: 'Raw' })).toBe('Welcome to our shop.');
  await expectText(home.getByRole('group', { name: 'Rendered' })).toContain(`Welcome to our shop. ${MARKUP}`);
  await expectText(home.locator('mark')).toMatch(/^\W*b>Tea.*price99$/);
  await expectText(home.getByRole('list', { name: 'Failed data calls' })).toMatch(/^403 .*\/api\/prices$/);
  await expectText(home.getByRole('list', { name: /^Only in the rendered page/ })).toMatch(/^Pictures .*\/tea\.jpg$/);

  await button('Recheck now').click();
  await expectText(region('Ratio history')).toContain('Asked for on the page');
  expect(await region('Ratio history').locator('circle').count()).toBe(2);

  await button('Overrule').click();
  await dialog.getByLabel('Verdict').selectOption('ssr');
  await expectText(dialog).toContain('lost for good');
  await dialog.getByLabel('Reason').fill('It has a feed');
  await button('Overrule', dialog).click();
  await expectText(region('Audit trail')).toContain('Lin Overruled csr → ssr It has a feed');
  await expect.poll(() => sampler.receiver.verdictsOf('shop.test').at(-1)).toBe('ssr');

  await button('Undo the overrule').click();
  await button('Undo the overrule', dialog).click();
  await expectText(region('Audit trail')).toContain('Lin Undid the overrule ssr → csr');
});

test("domains are judged by the calibration file's settings", async () => {
  expect((await sampler.get('/domains/ssr.test')).evidence).toMatchObject({ verdict: 'ssr', render_count: 2 });
});

test('the gates stay open on model labels, and a passed one says what it does not prove', async () => {
  const page = await openSignedIn();
  await page.goto('/calibration');
  await settled(page);
  await expectText(page.getByRole('row', { name: /^Threshold calibration/ })).toMatch(/Open .* Chinese: 0 of 200/);
  await expectText(page.getByRole('region', { name: 'Results' })).toContain('Labelled domains 20 0 human-labelled');

  const inUse = await sampler.get('/calibration');
  for (const gate of inUse.gates) Object.assign(gate, { state: 'passed', reasons: [] });
  for (const { language, held_out } of inUse.calibration.languages) {
    held_out.human_miss_rate = rateOf(0, language === 'ja' ? 40 : 80);
  }
  await page.route('**/v1/calibration', (route) => route.fulfill({ json: inUse }));
  await page.reload();
  await expectText(page.getByRole('row', { name: /^Threshold calibration/ })).toMatch(
    /Passed .* languages Japanese: met as measured, but the true miss rate may be up to 8\.8%$/,
  );
});

test('the backlog shows its finishing time, warns of a low rate, and says why it is stalled', async () => {
  const page = await openSignedIn();
  const backlog = page.getByRole('region', { name: 'Backlog' });
  await page.goto('/');
  await expectText(backlog).toContain('Nothing is left to judge.');

  await sampler.judge('csr-first.test');
  sampler.downloader.intercept = ({ hostname }) => {
    if (hostname === 'later.test') return [429, {}, { 'retry-after': '700' }];
    return hostname.startsWith('stuck') && new Promise(() => {});
  };
  const stuck = Array.from({ length: 9 }, (_, index) => `stuck-${index}.test`);
  await sampler.ok('POST', '/domains', { domains: ['later.test'] });
  await until(async () => expect((await sampler.get('/backlog')).outlook).toBe('put_off'));
  await sampler.ok('POST', '/domains', { domains: stuck });
  await expectText(backlog).toContain('Left to judge 10 Queued 5 Running 4 Delayed 1 Due, not yet queued 0');
  await expectText(backlog).toContain('The finishing time is unknown: too few judgements');

  // As if another instance had made one sampling in the minute since, and had judged 135,000 domains before.
  const { db } = sampler.context;
  await db.query(
    `UPDATE sampler.judgement_task SET run_at = run_at - interval '1 minute' WHERE domain <> 'later.test'`,
  );
  await db.query(`INSERT INTO sampler.ratio_history (domain, sampled_at, kind, verdict, reason_code, render_count, effect)
    SELECT 'other.test', sampled_at - interval '1 minute', kind, verdict, reason_code, render_count, effect
    FROM sampler.ratio_history WHERE domain = 'csr-first.test'`);
  await db.query(`DELETE FROM sampler.ratio_history WHERE domain IN ('shop.test', 'silent.test')`);
  await inChange(db, sampler.clock.now(), async ({ count }) => count('csr', 135_000));
  await stat(page, 'Delayed').getByRole('link').click();
  await page.waitForURL('/tasks?state=delayed');
  await expectText(page.getByRole('row', { name: /later\.test/ })).toContain('429');
  await expectText(stat(page, 'Domains an hour')).toBe('60');
  await expectText(backlog).toMatch(/will be done at [\d :-]{16} \(in about 12 minutes\)/);
  await expectText(backlog.getByRole('status')).toMatch(/the 135,0\d\d domains cannot all be judged .* 188 an hour/);

  await db.query(`UPDATE sampler.judgement_task SET run_at = run_at - interval '5 minutes'`);
  await db.query(`UPDATE sampler.ratio_history SET sampled_at = sampled_at - interval '5 minutes'`);
  await expectText(backlog.getByRole('alert')).toContain('Stalled: none of the running judgements has ended');
});

test('every page fits 375 pixels, is accessible and is linked to', async () => {
  const page = await openSignedIn({ width: 375, colorScheme: 'dark' });
  const paths = routesOf('sampler/pages').map((route) => route.replace('[domain]', LONG_DOMAIN));
  expect(paths.length).toBeGreaterThan(8);
  expect(await visitAll(page, paths, ['/sign-in'])).toEqual([]);
});
