import { beforeAll, expect, test } from 'vitest';
import { createSampleBoard } from '../../server/demo/sample-board.ts';
import { ADMIN, createAdmin, useBrowser } from '../support/browser.ts';
import { routesOf, visitAll } from '../support/every-page.ts';
import { seedRealistic } from '../support/realistic.ts';
import { useService } from '../support/service.ts';

const service = useService();
const browser = useBrowser(service);

const ROUTES = routesOf('dashboard');
// Pages in their own right, though they share a route.
const VIEWS = [
  ...['overlap', 'forecast', 'what-if'].map((view) => `/packages/[id]/budget?view=${view}`),
  '/explore?tab=pivot&platform=youtube',
  '/library?layout=table&from=2026-01-01',
  '/packages/[id]/videos?layout=grid&status=all',
];
// By a redirect, the printed link and the user menu. Links are compared without their queries, so views are exempt too.
const REACHED_OTHERWISE = ['/sign-in', '/setup', '/account'];
let paths;

beforeAll(async () => {
  await createAdmin(service);
  const [pack] = await seedRealistic(service, { days: 3 });
  const [{ asset_key }] = (await service.get('/library?page_size=1')).items;
  const [{ run_id }] = (await service.get('/runs?page_size=1')).items;
  await createSampleBoard(service.context, { name: 'sample-operator', role: 'operator', userId: null });
  const [{ board_id }] = (await service.get('/boards')).items;
  const { rule_set_id } = await service.ok('POST', '/rule-sets', { name: '通用黑名单' });
  const business_rules = { blacklist: { enabled: true, words: ['博彩'] } };
  await service.ok('PATCH', `/rule-sets/${rule_set_id}`, { business_rules, add_package_ids: [pack.id] });
  paths = [...ROUTES, ...VIEWS].map((route) =>
    route
      .replace('[id]', pack.id)
      .replace('[key]', asset_key)
      .replace('[run]', run_id)
      .replace('[board]', board_id)
      .replace('[set]', rule_set_id),
  );
});

test.each([
  { width: 375, locale: 'en-US', colorScheme: 'dark' },
  { width: 1440, locale: 'zh-CN', colorScheme: 'light' },
])(
  'every page fits $width pixels, is accessible and is linked to, in $locale and $colorScheme',
  { timeout: 240_000 },
  async (options) => {
    const page = await browser.open({ as: ADMIN, ...options });
    expect(paths.length).toBeGreaterThan(15);
    expect(await visitAll(page, paths, [...REACHED_OTHERWISE, ...paths.filter((path) => path.includes('?'))])).toEqual(
      [],
    );
  },
);
