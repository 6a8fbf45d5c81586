import { beforeAll, expect, test } from 'vitest';
import { DAY } from '../../core/clock.ts';
import { expectText, expectToast, settled, stat, useBrowser } from '../support/browser.ts';
import { importFile, publishedPackage, QUERY_HEADER } from '../support/packages.ts';
import { PASSWORD } from '../support/people.ts';
import { candidates, report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

const VIDEOS_A_DAY = { broad: 15, narrow: 10, narrower: 8, narrowest: 7 };
let pack;

// For three days, each Query writes the first of that day's videos. None is so few or many that a period moves.
beforeAll(async () => {
  for (const role of ['operator', 'viewer'])
    await service.ok('POST', '/users', { username: role, role, password: PASSWORD });
  pack = await publishedPackage(service, { queries: Object.keys(VIDEOS_A_DAY).map((text) => ({ text, period: 1 })) });
  for (let day = 0; day < 3; day++) {
    service.clock.advance(DAY);
    const now = service.clock.now();
    const tasks = await schedulingOf(service).lease();
    const run = (task) =>
      report(task, now, { candidates: candidates(day * 100, VIDEOS_A_DAY[task.query_text], 4, now) });
    await send(service, ...tasks.map(run));
  }
});

const button = (within, name) => within.getByRole('button', { name, exact: true });
const card = (page, name) => page.getByRole('region', { name, exact: true });
const link = (page, name) => page.getByRole('link', { name, exact: true });
const row = (page, name) => page.getByRole('listitem').filter({ has: link(page, name) });
const statuses = async () =>
  Object.fromEntries((await service.list(`${pack.path}/queries`)).map((one) => [one.query_text, one.status]));

async function open(username, path, { id } = pack) {
  const page = await browser.open({ as: { username, password: PASSWORD } });
  await page.goto(`/packages/${id}/${path}`);
  await settled(page);
  return page;
}

test('a viewer reads the suggestions and the overlap, and can apply nothing', async () => {
  const page = await open('viewer', 'budget');
  await expectText(stat(page, 'Tasks saved by pausing')).toBe('90');
  await expectText(row(page, 'narrow')).toContain('also wrote 30 of the 30 videos from its 3 runs; “broad” wrote 30');
  expect(await page.getByRole('button', { name: /Pause/ }).count()).toBe(0);

  await link(page, 'Overlap').click();
  await expectText(stat(page, 'Videos written')).toBe('45');
  await expectText(page.getByRole('listitem').filter({ hasText: '15 of 45 exclusive' })).toMatch(
    /^broad .* 30 of the other 30 also from narrow$/,
  );
});

test('an operator sees what a draft costs, and saves tried thresholds to it', async () => {
  await service.ok('PATCH', '/platforms/youtube', { daily_task_budget: 4 });
  await importFile(service, pack, 'queries', `${QUERY_HEADER}\nadded,youtube,normal,1,体育,球类,篮球`);
  const page = await open('operator', 'config');
  await link(page, 'See the forecast').click();
  await expectText(card(page, 'Tasks forecast for the next 30 days')).toMatch(
    /30 days over budget.*Added by the draft.*Budget of 4 a day/,
  );

  await link(page, 'What if').click();
  const tried = card(page, 'With the tried thresholds');
  await expectText(tried).toMatch(/Estimate.*Tasks used ≈ 12 No change/);
  await page.getByLabel('High-yield threshold').fill('90');
  await page.getByLabel('Low-yield threshold').fill('80');
  expect(await button(page, 'Save to draft').isDisabled()).toBe(true);
  await button(page, 'Try').click();
  await expectText(tried).toMatch(/Slower under 80, faster over 90, listing limit \d+ Tasks used ≈ \d+ −/);
  await expectText(card(page, 'What really happened')).toMatch(/Measured.*Tasks used 12 /);
  await button(page, 'Save to draft').click();
  await expect
    .poll(async () => (await service.ok('GET', `${pack.path}/draft`)).rules)
    .toMatchObject({ low_yield_threshold: 80, high_yield_threshold: 90 });
});

test('an operator applies a suggestion, and one that went stale changes nothing', async () => {
  const page = await open('operator', 'budget');
  const dialog = page.getByRole('dialog');
  await button(row(page, 'narrowest'), 'Pause').click();
  await button(dialog, 'Pause').click();
  await expectToast(page, 'Paused 1 source.');
  await button(page, 'Pause all 2').click();
  await expectText(dialog).toMatch(/saves 60 tasks in 30 days.*lost no videos/);

  const suggestions = [{ source_id: pack.sources[2].source_id, kind: 'covered' }];
  await service.ok('POST', `${pack.path}/suggestions:apply`, { suggestions });
  await button(dialog, 'Pause all 2').click();
  await expectToast(page, 'Nothing was changed. The suggested sources have changed');
  await expectText(stat(page, 'Sources to look at')).toBe('1');
  expect(await statuses()).toMatchObject({
    broad: 'active',
    narrow: 'active',
    narrower: 'paused',
    narrowest: 'paused',
  });
});

test('an operator pages through suggestions, speeds up, raises the limit and pauses all the covered', async () => {
  const covered = Array.from({ length: 70 }, (_, index) => ({ text: `covered ${index}`, period: 1 }));
  const queries = [{ text: 'daily', period: 1 }, { text: 'weekly', period: 7 }, ...covered];
  const large = await publishedPackage(service, { queries });
  const runsOf = (daysAgo) => {
    const at = service.clock.now().getTime() - daysAgo * DAY;
    const [daily, weekly] = [candidates(daysAgo * 1000, 100, 4, at), candidates(daysAgo * 1000 + 100, 100, 4, at)];
    const listed = (index) => [daily, weekly][index] ?? daily.slice(0, 7);
    // `daily` reports first, so that its videos are new to the package.
    return large.sources.map((source, index) => report(source, at + index, { candidates: listed(index) }));
  };
  await send(service, ...[3, 2, 1].flatMap(runsOf));

  const page = await open('operator', 'budget', large);
  async function apply(name, done) {
    await button(page, name).click();
    await button(page.getByRole('dialog'), name).click();
    await expectToast(page, done);
  }
  await button(page, 'Next').click();
  await link(page, 'weekly').waitFor();
  expect(await link(page, /^covered/).count()).toBe(20);
  // The page scrolls back up only after the rows are drawn.
  const firstCovered = link(page, /^covered/).first();
  await expect.poll(async () => (await firstCovered.boundingBox()).y, { timeout: 30_000 }).toBeGreaterThan(0);

  await apply('Set period to 5 days', 'The period is changed.');
  await apply('Raise limit to 200', 'Saved to the draft.');
  await page.getByText('Limit of 200 awaits publishing').waitFor();
  await apply('Pause all 70', 'Paused 70 sources.');
  const sources = await service.list(`${large.path}/queries`);
  expect(sources.filter(({ status }) => status === 'paused')).toHaveLength(70);
  expect(sources.find(({ query_text }) => query_text === 'weekly').schedule_period).toBe(5);
  expect((await service.ok('GET', `${large.path}/draft`)).rules.listing_limit).toBe(200);
});

test('an operator goes from a rule that rejects nearly everything to its setting and its publish', async () => {
  const strict = await publishedPackage(service, { queries: ['a', 'b', 'c'] });
  const rules = { business_rules: { quality: { enabled: true, min_resolution: 2160 } } };
  await service.ok('PATCH', strict.path, { rules });
  await service.ok('POST', `${strict.path}/publish`, { confirm: true });
  const now = service.clock.now();
  await send(service, ...strict.sources.map((one) => report(one, now, { candidates: candidates(0, 20, 1, now) })));

  const page = await open('operator', 'budget', strict);
  const named = page.getByRole('region', { name: /rejects nearly everything$/ });
  await expectText(named).toMatch(/rejected 60 of the 60 videos that reached it.* since version 2, .* 100.0% rejected/);
  expect(await page.getByText('No waste found').count()).toBe(0);
  await link(page, 'What version 2 changed').click();
  await expectText(card(page, 'What version 2 changed')).toContain('2,160');
  await page.goBack();
  await link(page, 'Open the rule').click();
  await expect.poll(async () => (await page.locator('#rule-quality').boundingBox()).y).toBeLessThan(900);
});
