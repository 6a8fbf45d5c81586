// The judge and two downloaders, in Chromium, on model-labelled sites. bench/sampler-accuracy.ts runs all of them.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { inTurns, openCorpus } from '../support/corpus/open-corpus.ts';
import { SITES } from '../support/corpus/sites.ts';

/** Left to the benchmark to save time. Another site here has the same generator or the same difficulty. */
const BENCHMARK_ONLY = [
  'preact-csr-ko',
  'svelte-csr-ja',
  'svelte-boilerplate-en',
  'vue-swapped-en',
  'react-state-zh',
  'rapidoc-ja',
  'vue-mixed-swapped-ja',
  'preact-mixed-en',
  'preact-prerendered-zh',
  'mkdocs-en',
  'faq-ja',
  'reference-zh',
  'reference-ja',
  'maint-guide-ja',
  'history-ko',
  'vue-csr-zh',
  'react-late-reply-ko',
  'vue-mixed-ko',
  'lit-mixed-zh',
  'svelte-prerendered-en',
  'git-en',
  'sqlite-en',
  'faq-zh',
  'faq-ko',
  'maint-guide-zh',
  'install-ja',
  'install-ko',
].map((name) => `${name}.test`);
const TESTED = SITES.filter(({ domain }) => !BENCHMARK_ONLY.includes(domain));

/** The bare downloader gets only the hard sites, also to save time. */
const RUNS = [
  { downloader: 'ours', sites: TESTED },
  { downloader: 'bare', sites: TESTED.filter(({ isHard }) => isHard) },
];

let corpus;
const judged = {};
beforeAll(async () => {
  // On a busy machine a page can miss the usual limit, and is then not scrolled.
  corpus = await openCorpus({ DOWNLOADER_SETTLE_SECONDS: '45' });
  for (const { downloader, sites } of RUNS) {
    judged[downloader] = await inTurns(sites, async (site) => ({
      site,
      ...(await corpus.judge(site.domain, downloader)),
    }));
  }
}, 600_000);
afterAll(() => corpus?.close());

const judgementOf = (domain, downloader) => judged[downloader].find((other) => other.domain === domain);
const needsBrowser = ({ label }) => label !== 'ssr';
const evidence = ({ domain, verdict, reason_code, pages }) =>
  [
    `${domain}: ${verdict}, ${reason_code}`,
    ...pages.map((page) => `${page.url} ${page.set_aside_reason ?? page.outcome} ${page.content_ratio}`),
  ].join('\n');

describe.for(RUNS)('with the downloader $downloader', ({ downloader, sites }) => {
  test.for(sites.filter(needsBrowser))('$domain, which is $label, loses no content', ({ domain }) => {
    const judgement = judgementOf(domain, downloader);
    expect(['csr', 'partial'], evidence(judgement)).toContain(judgement.verdict);
  });

  test('at most one static site in ten is judged otherwise than ssr', () => {
    const staticSites = judged[downloader].filter(({ site }) => !needsBrowser(site));
    expect(new Set(staticSites.map(({ site }) => site.language))).toEqual(new Set(['zh', 'en', 'ja', 'ko']));
    const alarms = staticSites.filter(({ verdict }) => verdict !== 'ssr');
    expect(alarms.length, alarms.map(evidence).join('\n\n')).toBeLessThanOrEqual(staticSites.length / 10);
  });

  test('a domain costs at most five renders on average', () => {
    const asked = judged[downloader].map(({ rendersAsked }) => rendersAsked);
    expect(asked.reduce((sum, count) => sum + count) / asked.length).toBeLessThanOrEqual(5);
    expect(judged[downloader].map(({ render_count }) => render_count)).toEqual(asked);
  });
});

// Doubt alone also gives partial, so without the next two a site whose scripts never started would pass.
const APPS = TESTED.filter((site) => needsBrowser(site) && !site.isHard);

test.for(APPS)("$domain shows its text, and is held to its own language's thresholds", ({ domain, language }) => {
  const judgement = judgementOf(domain, 'ours');
  const newText = Math.max(...judgement.pages.map(({ measures }) => measures?.new_shingles ?? 0));
  expect(newText, evidence(judgement)).toBeGreaterThan(50);
  expect(judgement.language).toBe(language);
});

test.for(TESTED.filter(({ shows }) => shows))('$domain shows our browser what its HTML lacks', async (site) => {
  const [path, sign] = site.shows;
  const url = `http://${site.host ?? site.domain}${path}`;
  const textOf = ({ body }) => Buffer.from(body).toString();
  expect(textOf(await corpus.render(url, false))).not.toMatch(sign);
  expect(textOf(await (judgementOf(site.domain, 'ours').renders.get(url) ?? corpus.render(url, true)))).toMatch(sign);
});

test('a challenge under 403 is called a wall', () => {
  for (const { downloader } of RUNS) expect(judgementOf('challenge-en.test', downloader).reason_code).toBe('walled');
});
