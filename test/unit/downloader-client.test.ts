import { afterAll, expect, it } from 'vitest';
import { DEFAULT_JUDGE_SETTINGS } from '../../sampler/contracts/judgement.ts';
import { downloaderAt } from '../../sampler/downloader-client.ts';
import { judgeDomain } from '../../sampler/judge/index.ts';
import { createClock } from '../support/clock.ts';
import { startMockDownloader } from '../support/sampler.ts';

const clock = createClock();
const [whole, faulty] = [await startMockDownloader(), await startMockDownloader()];
afterAll(() => [whole, faulty].forEach((mock) => mock.close()));

const judge = (domain) =>
  judgeDomain(domain, {
    render: downloaderAt(faulty.url, clock),
    robots: null,
    settings: DEFAULT_JUDGE_SETTINGS,
    clock,
  });

it.each([
  ['is whole', (answer) => [200, answer], 'ssr'],
  ['had not settled', (answer) => [200, { ...answer, settled: false }], 'partial'],
  ['was cut short', (answer) => [200, { ...answer, truncated: true }], 'partial'],
  ['hung the browser', () => [504, { error: { code: 'PAGE_NOT_RENDERED', message: 'It hung.' } }], 'partial'],
])('judges a static site whose render %s', async (_, alter, verdict) => {
  faulty.intercept = async (url, should_render) => {
    if (!should_render) return undefined;
    const answer = await fetch(whole.url, { method: 'POST', body: JSON.stringify({ url, should_render }) });
    return alter(await answer.json());
  };
  expect((await judge('ssr.test')).judgement.verdict).toBe(verdict);
});

it('takes a robots.txt that redirects without end as missing', async () => {
  const error = { code: 'BAD_REDIRECT', message: 'Over 10 redirects.' };
  faulty.intercept = (url) => url.pathname === '/robots.txt' && [502, { error }];
  expect(await judge('csr.test')).toMatchObject({ judgement: { verdict: 'csr' }, robots: { access: 'allow_all' } });
});

it.each(['http:', 'https:'])('judges through a downloader that serves only %s', async (protocol) => {
  faulty.intercept = (url) => url.protocol !== protocol && [502];
  expect((await judge('partial.test')).judgement.reason_code).toBe('mixed');
});
