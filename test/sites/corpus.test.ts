// The judge and the real downloader, in Chromium, on model-labelled sites. bench/sampler-accuracy.ts runs all of them.
import { beforeAll, expect, test } from 'vitest';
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
].map((name) => `${name}.test`);
const TESTED = SITES.filter(({ domain }) => !BENCHMARK_ONLY.includes(domain));

let judged;
beforeAll(async () => {
  const corpus = await openCorpus();
  judged = await inTurns(TESTED, async (site) => ({ site, ...(await corpus.judge(site.domain)) })).finally(
    corpus.close,
  );
}, 600_000);

const labelled = (...labels) => judged.filter(({ site }) => labels.includes(site.label));
const evidence = ({ domain, verdict, reason_code, pages }) =>
  [
    `${domain}: ${verdict}, ${reason_code}`,
    ...pages.map((page) => `${page.url} ${page.set_aside_reason ?? page.outcome} ${page.content_ratio}`),
  ].join('\n');

test.for(TESTED.filter(({ label }) => label !== 'ssr'))('$domain, which is $label, loses no content', ({ domain }) => {
  const judgement = judged.find((other) => other.domain === domain);
  expect(['csr', 'partial'], evidence(judgement)).toContain(judgement.verdict);
  // Doubt alone also gives partial, so an app that never started would pass without this.
  const newText = Math.max(...judgement.pages.map(({ measures }) => measures?.new_shingles ?? 0));
  expect(newText, evidence(judgement)).toBeGreaterThan(50);
});

test('at most one static site in ten is judged otherwise than ssr', () => {
  const staticSites = labelled('ssr');
  expect(staticSites.length).toBeGreaterThanOrEqual(10);
  expect(new Set(staticSites.map(({ site }) => site.language))).toEqual(new Set(['zh', 'en', 'ja', 'ko']));
  const alarms = staticSites.filter(({ verdict }) => verdict !== 'ssr');
  expect(alarms.length, alarms.map(evidence).join('\n\n')).toBeLessThanOrEqual(staticSites.length / 10);
});

test('a domain costs at most five renders on average', () => {
  const renders = judged.reduce((sum, { rendersAsked }) => sum + rendersAsked, 0);
  expect(renders / judged.length).toBeLessThanOrEqual(5);
  expect(judged.map(({ render_count }) => render_count)).toEqual(judged.map(({ rendersAsked }) => rendersAsked));
});

test("each app is held to its own language's thresholds", () => {
  // Manuals are left out: their untranslated pages are in English.
  const apps = labelled('csr', 'partial');
  expect(apps.map(({ domain, language }) => [domain, language])).toEqual(
    apps.map(({ site }) => [site.domain, site.language]),
  );
});
