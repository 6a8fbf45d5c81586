import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { calibrate, fitThresholds, splitDomains } from '../../sampler/calibration/calibrate.ts';
import { provenMisses, quantile, rateOf } from '../../sampler/calibration/evaluate.ts';
import { formatReport } from '../../sampler/calibration/report.ts';
import { calibrationSchema, GATE_LANGUAGES, gatesOf } from '../../sampler/contracts/calibration.ts';
import { DEFAULT_JUDGE_SETTINGS } from '../../sampler/contracts/judgement.ts';
import { pageWith, population } from '../support/labelled-domains.ts';

const DEFAULTS = DEFAULT_JUDGE_SETTINGS.thresholds.en;
const run = (samples, seed = 1) => calibrate(samples, seed, new Date(0));
const english = (calibration) => calibration.languages.find(({ language }) => language === 'en');
const namesOf = (domains) => domains.map(({ domain }) => domain).sort();

describe('statistics', () => {
  it.each([
    [0, 10, 0, 0.3085],
    [1, 10, 0.0025, 0.445],
    [5, 10, 0.1871, 0.8129],
    [10, 10, 0.6915, 1],
    [5, 100, 0.0164, 0.1128],
    [5000, 10_000, 0.4902, 0.5098],
  ])('gives the exact interval of %i in %i', (count, total, low, high) => {
    expect(rateOf(count, total)).toMatchObject({ low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) });
  });

  it('knows nothing from no trials', () => {
    expect(rateOf(0, 0)).toEqual({ count: 0, total: 0, rate: null, low: 0, high: 1 });
  });

  it('needs the classic 59, 93 and 124 trials to show 95% with 0, 1 and 2 failures', () => {
    expect([58, 59, 92, 93, 123, 124].map(provenMisses)).toEqual([-1, 0, 0, 1, 1, 2]);
  });

  it('interpolates quantiles', () => {
    expect([quantile([1, 2, 3, 4], 0.5), quantile([7], 0.95), quantile([], 0.5)]).toEqual([2.5, 7, null]);
  });
});

describe('the split', () => {
  const domains = [...population(100, 'ssr', []), ...population(10, 'partial', [], { language: 'ko' })];

  it('holds out two fifths of each kind, by the seed and not by the order of rows', () => {
    const { heldOut } = splitDomains(domains, 1);
    expect(['ssr', 'partial'].map((kind) => heldOut.filter(({ label }) => label === kind).length)).toEqual([40, 4]);
    expect(namesOf(splitDomains(domains.toReversed(), 1).heldOut)).toEqual(namesOf(heldOut));
    expect(namesOf(splitDomains(domains, 2).heldOut)).not.toEqual(namesOf(heldOut));
  });

  it('keeps sibling hosts together across languages, but not the tenants of a shared host', () => {
    const hostsOf = (site) =>
      GATE_LANGUAGES.flatMap((language) =>
        population(3, 'csr', [], { language }).map((host, at) => ({ ...host, domain: `${language}${at}.${site}` })),
      );
    for (const seed of [1, 2, 3]) {
      const { heldOut } = splitDomains([...domains, ...hostsOf('example.co.uk'), ...hostsOf('github.io')], seed);
      const held = (site) => heldOut.filter(({ domain }) => domain.endsWith(site)).length;
      expect(held('example.co.uk') % 12).toBe(0);
      expect(held('github.io') % 12).not.toBe(0);
    }
  });
});

describe('fitting', () => {
  const fit = (...groups) => fitThresholds('en', groups.flat());

  it('tightens to the middle of the gap when mixed sites hide under the default', () => {
    expect(fit(population(20, 'ssr', [0.08]), population(20, 'partial', [0.14]))).toMatchObject({
      fit: 'fitted',
      thresholds: { ssr_ratio: 0.1 },
    });
  });

  it('loosens only as far as it helps, and only once 59 domains show it to be safe', () => {
    const noisy = population(20, 'ssr', [0.3]);
    expect(fit(noisy, population(59, 'csr', [0.9])).thresholds).toEqual({ ...DEFAULTS, ssr_ratio: 0.3 });
    expect(fit(noisy, population(58, 'csr', [0.9]))).toEqual({ fit: 'defaults_confirmed', thresholds: DEFAULTS });
  });

  it('takes any number of false alarms rather than lose the margin', () => {
    const overlap = [population(30, 'ssr', [0.3]), population(60, 'csr', [0.9]), population(1, 'partial', [0.25])];
    expect(fit(...overlap).thresholds.ssr_ratio).toBe(DEFAULTS.ssr_ratio);
  });

  it('never loosens when misses remain that no threshold can catch', () => {
    const result = fit(population(20, 'ssr', [0.3]), population(60, 'csr', [0.9]), population(9, 'partial', [0]));
    expect(result).toEqual({ fit: 'target_missed', thresholds: DEFAULTS });
  });

  it('keeps the defaults with too few labels, and says so', () => {
    const calibration = run([...population(40, 'ssr', [0.08]), ...population(10, 'partial', [0.14])]);
    expect(calibration.settings).toEqual(DEFAULT_JUDGE_SETTINGS);
    expect(english(calibration)).toMatchObject({ fit: 'too_few_labels', least_sample_count: null });
    expect(formatReport(calibration)).toContain('too few labels to fit');
  });

  it('takes no evidence from domains that turn out to be in another language', () => {
    const mislaid = population(100, 'csr', [], { name: 'mislaid', pages: [pageWith(0.9, 'ja')] });
    const result = english(run([...population(40, 'ssr', [0.3]), ...population(40, 'csr', [0.9]), ...mislaid]));
    expect(result).toMatchObject({ thresholds: DEFAULTS, other_language_count: 100 });
  });

  it('is never influenced by the held-out domains', () => {
    const samples = [...population(36, 'ssr', [0.08]), ...population(36, 'partial', [0.14])];
    const ratios = fc.array(fc.integer({ min: 0, max: 100 }), { maxLength: 3 });
    const property = fc.property(fc.nat(), fc.infiniteStream(ratios), (seed, noise) => {
      const { fitting, heldOut } = splitDomains(samples, seed);
      const scrambled = heldOut.map((sample) => {
        const pages = noise.next().value.map((percent) => pageWith(percent / 100));
        return { ...sample, pages, is_reachable: pages.length > 0 };
      });
      const { settings } = run([...scrambled, ...fitting], seed);
      expect(settings).toEqual(run(samples, seed).settings);
      expect(settings.thresholds.en.ssr_ratio).toBe(0.1);
    });
    fc.assert(property, { seed: 7, numRuns: 4 });
  });
});

describe('the figures', () => {
  it('counts an unreachable domain as a miss, shows the rate without, and keeps it out of the false alarms', () => {
    const gone = { name: 'gone', is_reachable: false, labelled_by: 'model' };
    const result = english(
      run([
        ...population(10, 'csr', [0.9], { features: ['empty_mount'] }),
        ...population(10, 'partial', [0.4]),
        ...population(10, 'ssr', [0], { features: ['state_blob'] }),
        ...population(5, 'csr', [], gone),
        ...population(5, 'ssr', [], { ...gone, name: 'dead' }),
      ]),
    );
    expect(result.unreachable_domains).toHaveLength(10);
    expect(result.held_out).toMatchObject({
      miss_rate: { count: 2, total: 10 },
      reachable_miss_rate: { count: 0, total: 8 },
      human_miss_rate: { count: 0, total: 8 },
      false_alarm_rate: { count: 0, total: 4 },
    });
    const hits = result.skeleton.map((row) => [row.feature, [row.hit_rate.rate, row.false_hit_rate.rate]]);
    expect(Object.fromEntries(hits)).toMatchObject({ empty_mount: [0.5, 0], state_blob: [0, 1], any: [0.5, 1] });
    expect(result.distribution[0]).toMatchObject({ label: 'csr', domain_count: 15, measured_count: 10, median: 0.9 });
    expect(result.distribution[0].histogram[18]).toBe(10);
  });

  it('asks for ten samples when mixed sites show only on their sixth page', () => {
    const calibration = run([...population(35, 'ssr', [0]), ...population(35, 'partial', [0, 0, 0, 0, 0, 0.9])]);
    expect(english(calibration).convergence.map(({ miss_rate }) => miss_rate.rate)).toEqual([1, 1, 1, 0]);
    expect(calibration.settings.page_sample_count).toBe(10);
  });

  it('goes below five samples only with proof, and in every language', () => {
    const mixed = (count) => run([...population(35, 'ssr', [0]), ...population(count, 'partial', [0, 0.9])]);
    expect(english(mixed(35)).least_sample_count).toBe(5);
    const proven = mixed(100);
    expect([english(proven).least_sample_count, proven.settings.page_sample_count]).toEqual([3, 5]);
  });
});

describe('the launch gates', () => {
  const labelled = (language, rest) => [
    ...population(100, 'ssr', [0], { language, ...rest }),
    ...population(100, 'csr', [0.9], { language, ...rest }),
  ];
  const passing = run(GATE_LANGUAGES.flatMap((language) => labelled(language)));
  const withEnglish = (samples) => ({
    ...passing,
    languages: passing.languages.map((result) => (result.language === 'en' ? english(run(samples)) : result)),
  });
  const reasonsOf = (calibration) =>
    gatesOf(calibration).map(({ state, reasons }) => [state, ...reasons.map((why) => `${why.language} ${why.code}`)]);
  const both = (...expected) => [expected, expected];

  it('pass with 200 human labels in each language and few misses', () => {
    expect(reasonsOf(calibrationSchema.parse(passing))).toEqual(both('passed'));
  });

  it('say so when the interval of a passing rate reaches 5%', () => {
    expect(formatReport(passing)).toContain('en passes as measured, but its true miss rate may be up to 8.8%');
    const proven = withEnglish([...population(20, 'ssr', [0]), ...population(180, 'csr', [0.9])]);
    expect(formatReport(proven).match(/\w+(?= passes as measured)/g)).toEqual(['zh', 'ja', 'ko']);
    const isProven = ([misses, total]) => rateOf(misses, total).high < 0.05;
    expect(
      [
        [0, 71],
        [0, 72],
        [1, 109],
        [1, 110],
      ].map(isProven),
    ).toEqual([false, true, false, true]);
  });

  it('are open without a calibration', () => {
    expect(reasonsOf(null)).toEqual(both('open', 'null not_calibrated'));
  });

  it.each([
    ['model labels', labelled('en', { labelled_by: 'model' }), 'too_few_human_labels'],
    ['labels of unstated origin', labelled('en', { labelled_by: 'unstated' }), 'too_few_human_labels'],
    ['199 labels', labelled('en').slice(1), 'too_few_human_labels'],
    ['static sites alone', population(200, 'ssr', [0]), 'too_few_held_out'],
    [
      'a miss rate of exactly 5%',
      [...population(100, 'ssr', [0]), ...population(95, 'csr', [0.9]), ...population(5, 'partial', [0])],
      'miss_rate_too_high',
    ],
  ])('are open for %s', (_, samples, code) => {
    expect(reasonsOf(withEnglish(samples))).toEqual(both('open', `en ${code}`));
  });
});
