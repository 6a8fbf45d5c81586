import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sumOf } from '../../core/collections.ts';
import { NO_INTAKE } from '../../core/explain/intake.ts';
import { orderRules } from '../../core/explain/rule-order.ts';
import { shareOfSource, splitChange } from '../../core/explain/split-change.ts';

const SEEDED = { seed: Number(process.env.TEST_SEED ?? 20260310), numRuns: 300 };
const RULES = ['duration', 'language', 'keywords'];
const PLACES = new Map(RULES.map((rule, place) => [rule, place]));
const RATES = ['canonicalized', ...RULES, 'download', 'write', 'already_in_package'];
const FACTORS = ['runs', 'fetched', ...RATES];
const USUAL = { runs: 10, fetched: 1, ...Object.fromEntries(RATES.map((name) => [name, 3])) };

/** Detailed runs whose rates are whole quarters. A run fetches so many candidates that every count is whole. */
function detailed(factors) {
  const counts = [factors.runs * factors.fetched * 4 ** RATES.length];
  for (const name of RATES) counts.push((counts.at(-1) * factors[name]) / 4);
  const rejections = RULES.map((rule, index) => [rule, counts[index + 1] - counts[index + 2]]);
  return {
    runs: factors.runs,
    funnel: [counts[0], counts[1], ...counts.slice(4, 7)],
    ingested: counts[7],
    countsOnly: new Map(),
    rejections: new Map(rejections.filter(([, count]) => count > 0)),
  };
}

/** Null is a count that was left out. */
function countsOnly(runs, counts) {
  const gaps = sumOf([1, 2, 3], (stage) => (counts[stage] === null ? 2 ** (stage - 1) : 0));
  const funnel = counts.map((count) => count ?? 0);
  return { runs, funnel, ingested: funnel[4], countsOnly: new Map([[gaps, funnel]]), rejections: new Map() };
}

function together(...intakes) {
  const addFunnels = (a = NO_INTAKE.funnel, b) => a.map((count, stage) => count + b[stage]);
  const merge = (a, b, add) => new Map([...a, ...[...b].map(([key, value]) => [key, add(a.get(key), value)])]);
  return intakes.reduce(
    (a, b) => ({
      runs: a.runs + b.runs,
      funnel: addFunnels(a.funnel, b.funnel),
      ingested: a.ingested + b.ingested,
      countsOnly: merge(a.countsOnly, b.countsOnly, addFunnels),
      rejections: merge(a.rejections, b.rejections, (x = 0, y) => x + y),
    }),
    NO_INTAKE,
  );
}

const split = (before, now, places = PLACES) => splitChange({ before, now }, orderRules({ before, now }, places));
const byName = (parts) => Object.fromEntries(parts.map((part) => [part.rule_id ?? part.cause, part.change]));
const changes = (...ranges) => byName(split(...ranges));

const factorsFrom = (min) => fc.record(Object.fromEntries(FACTORS.map((name) => [name, fc.integer({ min, max: 4 })])));
const someChanged = (min) =>
  fc
    .tuple(factorsFrom(min), factorsFrom(min), fc.subarray(FACTORS))
    .map(([before, other, names]) => [before, { ...before, ...Object.fromEntries(names.map((n) => [n, other[n]])) }]);

/** One run of any kind, with counts small enough that zeros and halves are common. */
const anyRun = fc
  .tuple(fc.array(fc.nat(9), { minLength: 9, maxLength: 9 }), fc.option(fc.subarray([1, 2, 3]), { freq: 2 }))
  .map(([drawn, gaps]) => {
    const counts = drawn.toSorted((a, b) => b - a);
    const funnel = [counts[0], counts[1], ...counts.slice(5, 8)];
    const reported = funnel.map((count, stage) => (gaps?.includes(stage) ? null : count));
    if (gaps) return countsOnly(1, reported);
    const rejections = new Map(RULES.map((rule, index) => [rule, counts[index + 2] - counts[index + 3]]));
    return { runs: 1, funnel, ingested: counts[8], countsOnly: new Map(), rejections };
  });
const anyRuns = fc.array(anyRun, { maxLength: 5 });
const anyIntake = anyRuns.map((runs) => together(...runs));

describe('the split of a change', () => {
  it('is whole numbers that add up, each in the direction of its own counts', () => {
    const holds = (before, now, places) => {
      const parts = split(before, now, places);
      expect(sumOf(parts, (part) => part.change)).toBe(now.ingested - before.ingested);
      expect(Object.keys(byName(parts))).toHaveLength(parts.length);
      for (const { cause, change, ...measured } of parts) {
        expect(Number.isInteger(change) && change !== 0).toBe(true);
        const rise = measured.now.count * measured.before.out_of - measured.before.count * measured.now.out_of;
        if (cause !== 'not_reported') expect(Math.sign(rise)).toBe(Math.sign(change));
      }
    };
    fc.assert(fc.property(anyIntake, anyIntake, fc.constantFrom(PLACES, new Map()), holds), {
      ...SEEDED,
      numRuns: 1000,
    });
  });

  it('gives nothing to a factor that did not move, also when others are 0', () => {
    const holds = ([before, now]) => {
      const moved = FACTORS.filter((name) => before[name] !== now[name]);
      expect(moved).toEqual(expect.arrayContaining(Object.keys(changes(detailed(before), detailed(now)))));
    };
    fc.assert(fc.property(fc.oneof(someChanged(0), someChanged(1)), holds), SEEDED);
  });

  it('gives each factor its logarithm, times the logarithmic mean of the two totals', () => {
    const holds = ([before, now]) => {
      const [from, to] = [detailed(before).ingested, detailed(now).ingested];
      const mean = from === to ? from : (to - from) / Math.log(to / from);
      const found = changes(detailed(before), detailed(now));
      for (const name of FACTORS) {
        expect(Math.abs((found[name] ?? 0) - mean * Math.log(now[name] / before[name]))).toBeLessThan(1.5);
      }
    };
    fc.assert(fc.property(someChanged(1), holds), SEEDED);
  });

  it('blames one changed rule alone, whether or not the order of the rules is known', () => {
    const holds = (before, rule, rate, places) => {
      const [from, to] = [detailed(before), detailed({ ...before, [rule]: rate })];
      expect(changes(from, to, places)).toEqual(rate === before[rule] ? {} : { [rule]: to.ingested - from.ingested });
    };
    const rate = fc.integer({ min: 1, max: 4 });
    const places = fc.constantFrom(PLACES, new Map());
    fc.assert(fc.property(factorsFrom(1), fc.constantFrom(...RULES), rate, places, holds), SEEDED);
  });

  it.for([PLACES, new Map()])('gives all to a rule that now rejects everything', (places) => {
    const usual = detailed(USUAL);
    expect(split(usual, detailed({ ...USUAL, runs: 5, language: 0 }), places)).toEqual([
      {
        cause: 'rule',
        rule_id: 'language',
        change: -usual.ingested,
        before: { count: 69_120, out_of: 92_160 },
        now: { count: 0, out_of: 46_080 },
      },
    ]);
  });

  it('gives all to the runs of a package that began or stopped, and nothing when there were none', () => {
    const usual = detailed(USUAL);
    expect(changes(NO_INTAKE, usual)).toEqual({ runs: usual.ingested });
    expect(changes(usual, NO_INTAKE)).toEqual({ runs: -usual.ingested });
    expect(changes(NO_INTAKE, NO_INTAKE)).toEqual({});
  });

  it('lets the rules of a stage that did not move add up to 0', () => {
    const [before, now] = [detailed({ ...USUAL, duration: 1 }), detailed({ ...USUAL, keywords: 1, runs: 7 })];
    const { duration, keywords, ...others } = changes(before, now);
    expect([duration > 0, duration + keywords, others]).toEqual([true, 0, { runs: now.ingested - before.ingested }]);
  });

  it('counts all but the 50 rules that rejected most as unnamed', () => {
    const rejections = new Map(Array.from({ length: 5000 }, (_, index) => [`rule ${index}`, 1]));
    const passing = (count) => ({ ...NO_INTAKE, runs: 1, funnel: [9000, 9000, count, count, count], ingested: count });
    const parts = split(passing(9000), { ...passing(4000), rejections }, new Map());
    expect(parts.filter((part) => part.rule_id !== null)).toHaveLength(50);
    expect(sumOf(parts, (part) => part.change)).toBe(-5000);
  });
});

describe('with counts-only runs', () => {
  const ends = (runs, fetched, written) => countsOnly(runs, [fetched, null, null, null, written]);

  it('the stages left out are one part, and those that were reported have their own', () => {
    expect(changes(ends(2, 200, 80), ends(2, 200, 30))).toEqual({ not_reported: -50 });
    expect(changes(ends(2, 200, 80), ends(4, 400, 160))).toEqual({ runs: 80 });
    const usual = countsOnly(1, [100, 80, 40, null, 20]);
    expect(changes(usual, countsOnly(1, [100, 80, 20, null, 10]))).toEqual({ rule: -10 });
    expect(changes(usual, countsOnly(1, [100, 80, 40, null, 5]))).toEqual({ not_reported: -15 });
  });

  it('they do not hide a rule of the detailed runs beside them', () => {
    const [before, now] = [detailed(USUAL), detailed({ ...USUAL, language: 1 })];
    const fall = now.ingested - before.ingested;
    for (const other of [ends(3, 9000, 700), countsOnly(3, [9000, 8000, 4000, 3000, 3000])]) {
      expect(changes(together(before, other), together(now, other))).toEqual({ language: fall });
    }
  });

  it('a crawler that stops reporting its stages moves none of them', () => {
    const usual = detailed(USUAL);
    const [fetched, , , , written] = usual.funnel;
    const allNew = { ...usual, ingested: written };
    expect(changes(allNew, ends(10, fetched, written))).toEqual({});
    expect(changes(allNew, countsOnly(10, usual.funnel))).toEqual({});
    expect(changes(allNew, ends(10, fetched, 7))).toEqual({ not_reported: 7 - written });
  });
});

it("the shares of a package's sources add up to each part", () => {
  const holds = (sources) => {
    const [before, now] = ['before', 'now'].map((range) => together(...sources.map((source) => source[range])));
    const rules = orderRules({ before, now }, PLACES);
    for (const part of splitChange({ before, now }, rules).filter(({ cause }) => cause !== 'not_reported')) {
      const shares = sumOf(sources, (source) => shareOfSource(part, { before, now }, source, rules).change);
      expect(shares).toBeCloseTo(part.change, 6);
    }
  };
  fc.assert(fc.property(fc.array(fc.record({ before: anyIntake, now: anyIntake }), { maxLength: 4 }), holds), SEEDED);
});
