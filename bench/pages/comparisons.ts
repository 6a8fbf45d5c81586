// Explore and Explain, which set a range against as many days before it. `pages.ts` says what a page's fields are.
import { groupBy, sumOf } from '../../core/collections.ts';
import { EXPLORE_MEASURES } from '../../core/figures.ts';
import { RANKED_DIMENSIONS } from '../../dashboard/src/lib/explore/view.ts';
import { partsOfPackage } from '../../warehouse/read/explain.ts';
import { SOURCES_READ } from '../../warehouse/read/intakes.ts';
import { candidates, COUNT_FUNNEL, firstWrites, FUNNEL, pick, rangeOf } from './plain-sql.ts';

// The comparison ends at this time of day, so the plain SQL is handed the moment that the answer named.
const IS_NOW = 'business_day >= {from: Date}';
const IN_EITHER = `business_day BETWEEN {compare_from: Date} AND {to: Date}
  AND (${IS_NOW} OR started_at <= fromUnixTimestamp64Milli({until: Int64}))`;
const DAY_IN_RANGE = `addDays(business_day, if(${IS_NOW}, 0, {days: UInt32}))`;

const LEADERS = 7;

export const explore = {
  requests({ from, to, compare_from, compare_to }) {
    const ranges = { from, to, compare: { from: compare_from, to: compare_to } };
    const ranked = { measures: ['ingested_count'], sort: { by: 'ingested_count' }, limit: LEADERS };
    return [
      ['/explore', { ...ranges, measures: EXPLORE_MEASURES, dimensions: ['business_day'] }],
      ...RANKED_DIMENSIONS.map((name) => ['/explore', { ...ranges, ...ranked, dimensions: [name] }]),
    ];
  },
  others: (range) => [`/events?${rangeOf(range)}`],
  // Each request is cut at a moment of its own, and now and then a run starts between two of them.
  agree: (answers) => new Set(answers.map(({ total }) => total.previous.ingested_count)).size === 1,
  shown([series, ...boards]) {
    const funnels = series.rows.flatMap(({ business_day, previous, ...now }) => [
      { business_day, is_now: 1, ...now },
      { business_day, is_now: 0, ...previous },
    ]);
    const ingested = (name, { rows }) =>
      rows
        .filter((row) => !row.is_other)
        .map((row) => [name, row[name], row.ingested_count, row.previous.ingested_count]);
    return [
      pick(funnels, 'business_day', 'is_now', 'run_count', ...FUNNEL).filter(([, , runs]) => runs > 0),
      [
        ...ingested('business_day', series),
        ...RANKED_DIMENSIONS.flatMap((name, index) => ingested(name, boards[index])),
      ],
    ];
  },
  // Two passes give all eight answers. They leave out the series' videos that were new to the library, which takes a third.
  plain: (how) => [
    `SELECT ${DAY_IN_RANGE} AS day, ${IS_NOW} AS is_now, uniqExact(report_id), ${COUNT_FUNNEL}
      FROM ${candidates(IN_EITHER)} GROUP BY day, is_now`,
    `SELECT split.1 AS name, split.2 AS value, sumIf(videos, is_now) AS now, sumIf(videos, NOT is_now) AS before
      FROM (
        SELECT source_id, ${DAY_IN_RANGE} AS day, ${IS_NOW} AS is_now, count() AS videos
        FROM ${firstWrites(how, 'true', IN_EITHER)} GROUP BY ALL
      ) AS counted
      JOIN source USING (source_id)
      ARRAY JOIN [('business_day', toString(day)), ${RANKED_DIMENSIONS.map((name) => `('${name}', toString(${name}))`).join(', ')}] AS split
      GROUP BY name, value ORDER BY now DESC, before DESC, value
      LIMIT ${LEADERS} BY name, if(name = 'business_day', value, '')`,
  ],
};

/** The rules of `reports.sql` in their order, and the one rule of the reports that are sent while it runs. */
const RULE_PLACES = new Map(Object.entries({ duration: 0, language: 1, resolution: 2, quality: 0 }));

const partRows = (parts) =>
  parts.map(({ package_id, cause, rule_id, change, before, now, sources }) => [
    ...[package_id, cause, rule_id, change, before.count, before.out_of, now.count, now.out_of],
    pick(sources, 'source_id', 'change'),
  ]);

function intakesOf(sums) {
  const [before, now] = [0, 1].map((isNow) => {
    const rows = sums.filter((row) => row.isNow === isNow);
    return {
      runs: sumOf(rows, (row) => row.runs),
      funnel: FUNNEL.map((_, stage) => sumOf(rows, (row) => row.funnel[stage])),
      ingested: sumOf(rows, (row) => row.ingested),
      countsOnly: new Map(),
      rejections: new Map(
        [...RULE_PLACES.keys()].map((rule) => [rule, sumOf(rows, (row) => row.rejections[rule] ?? 0)]),
      ),
    };
  });
  return { before, now };
}

export const explain = {
  requests: (range) => [`/explain?${rangeOf(range)}`],
  shown: ([{ parts }]) => [partRows(parts)],
  plain: (how) => [
    `SELECT package_id, source_id, ${IS_NOW} AS is_now, uniqExact(report_id), [${COUNT_FUNNEL}],
        sumMapIf(map(toString(rejected_rule_id), 1), rejected_stage_order = 3)
      FROM ${candidates(IN_EITHER)} GROUP BY package_id, source_id, is_now`,
    `SELECT concat(source_id, ${IS_NOW}) AS key, count() FROM ${firstWrites(how, 'true', IN_EITHER)} GROUP BY key`,
  ],
  fromPlain([funnels, firsts]) {
    const ingestedOf = new Map(firsts);
    const sums = funnels.map(([package_id, source_id, isNow, runs, funnel, rejections]) => {
      const ingested = ingestedOf.get(source_id + isNow) ?? 0;
      return { package_id, source_id, isNow, runs, funnel, rejections, ingested };
    });
    const sizeOf = ({ intakes }) => Math.abs(intakes.now.ingested - intakes.before.ingested);
    const byId = (a, b) => (a.source_id < b.source_id ? -1 : 1);
    const parts = [...groupBy(sums, (row) => row.package_id)].flatMap(([package_id, rows]) => {
      const sources = [...groupBy(rows, (row) => row.source_id)]
        .map(([source_id, ofSource]) => ({ source_id, intakes: intakesOf(ofSource) }))
        .sort((a, b) => sizeOf(b) - sizeOf(a) || byId(a, b))
        .slice(0, SOURCES_READ)
        .sort(byId);
      return partsOfPackage({ package_id, intakes: intakesOf(rows), rulePlaces: RULE_PLACES, sources });
    });
    return [partRows(parts)];
  },
};
