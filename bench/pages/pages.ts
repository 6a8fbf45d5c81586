// What each page of the dashboard requests, and the same figures by plain SQL on the facts.
// `shown` takes the answers to `requests` and `plain` gives statements; both lead to the same rows. `others` are the
// requests whose answers the plain SQL does not give: the package's header, and what comes from the catalog.
// A request is a path, or a path and the body to post. `fromPlain` does any arithmetic that is left after the SQL.
import { addDays } from '../../core/calendar.ts';
import { explain, explore } from './comparisons.ts';
import {
  candidates,
  COUNT_FUNNEL,
  COUNTED,
  firstWrites,
  FUNNEL,
  IN_RANGE,
  OF_PACKAGE,
  OF_SOURCE,
  pick,
  rangeOf,
  WITH_SOURCE,
  withAny,
} from './plain-sql.ts';

const overview = {
  requests: () => [
    '/overview',
    '/overview/trend?top=50',
    '/strategy-packages?page_size=50',
    '/overview/categories?page_size=50',
    '/overview/distribution',
  ],
  shown: ([, trend, , categories]) => [
    ...['candidate_count', 'ingested_count'].map((measure) => [
      ...trend.series.flatMap((series) =>
        withAny(trend.periods.map((day, index) => [series.key, day, '', series[measure][index]])),
      ),
      ...withAny(categories.items.map((item) => ['', '1970-01-01', item.category_l1, item[`${measure}_7d`]])),
    ]),
    pick(categories.items, 'category_l1', 'library_total'),
  ],
  plain: (how) => [
    ...[candidates(IN_RANGE), firstWrites(how, 'true', IN_RANGE)].map(
      (rows) => `SELECT package_id, business_day, category_l1, count() FROM ${rows} ${WITH_SOURCE}
        GROUP BY GROUPING SETS ((package_id, business_day), (category_l1))`,
    ),
    `SELECT category_l1, count() FROM ${firstWrites(how, 'true', 'true', 'asset_key')} ${WITH_SOURCE} GROUP BY category_l1`,
  ],
};

const onePackage = {
  requests: ({ path, ...range }) => [`${path}/metrics?${rangeOf(range)}`, `${path}/contribution?${rangeOf(range)}`],
  others: ({ path }) => [path, `${path}/period-distribution`, `${path}/unserved-sources`],
  shown([metrics, { query, account }]) {
    const rows = Object.entries({ '': metrics, query, account }).map(([type, counts]) => ({ type, ...counts }));
    return [withAny(pick(rows, 'type', ...FUNNEL)), withAny(pick(rows, 'type', 'ingested_count'))];
  },
  plain: (how) => [
    `SELECT source_type, ${COUNT_FUNNEL} FROM ${candidates(`${OF_PACKAGE} AND ${IN_RANGE}`)} GROUP BY ROLLUP (source_type)`,
    `SELECT source_type, count() FROM ${firstWrites(how, OF_PACKAGE, `${OF_PACKAGE} AND ${IN_RANGE}`)} ${WITH_SOURCE}
      GROUP BY ROLLUP (source_type)`,
  ],
};

const daily = {
  requests: ({ path, ...range }) => [`${path}/daily-summary`, `${path}/daily?${rangeOf(range)}`],
  others: ({ path, ...range }) => [path, `${path}/frequency-events?page_size=50&${rangeOf(range)}`],
  shown: ([, { items }]) => [
    pick(items, 'business_day', 'productive_query_count', ...FUNNEL).filter((row) => row[2] > 0),
    withAny(pick(items, 'business_day', 'ingested_count')),
  ],
  plain: (how) => [
    `SELECT business_day, uniqExactIf(source_id, source_type = 'query'), ${COUNT_FUNNEL}
      FROM ${candidates(`${OF_PACKAGE} AND ${IN_RANGE}`)} GROUP BY business_day`,
    `SELECT business_day, count() FROM ${firstWrites(how, OF_PACKAGE, `${OF_PACKAGE} AND ${IN_RANGE}`)} GROUP BY business_day`,
  ],
};

// A page's later statements are handed the ids that its first one found.
const AMONG = (column) => `${column} IN {found: Array(String)}`;

const sources = {
  requests: ({ package_id }) =>
    ['query', 'account'].map(
      (type) => `/sources?package_id=${package_id}&source_type=${type}&sort=last_run&page_size=50`,
    ),
  others: ({ path }) => [path],
  shown([queries, accounts]) {
    const items = [...queries.items, ...accounts.items].filter((item) => item.last_run_at);
    return [
      items.map((item) => [item.source_id, Date.parse(item.last_run_at)]),
      ...['candidate_count_7d', 'ingested_count_7d'].map((name) => withAny(pick(items, 'source_id', name))),
    ];
  },
  plain(how) {
    const shown = `${OF_PACKAGE} AND ${IN_RANGE} AND ${AMONG('source_id')}`;
    return [
      `SELECT source_id, toUnixTimestamp64Milli(max(started_at)) AS last FROM ${candidates(OF_PACKAGE)}
        GROUP BY source_id, source_type ORDER BY last DESC LIMIT 50 BY source_type`,
      ...[candidates(shown), firstWrites(how, OF_PACKAGE, shown)].map(
        (rows) => `SELECT source_id, count() FROM ${rows} GROUP BY source_id`,
      ),
    ];
  },
};

const runs = {
  requests: ({ path, source_id }) => [`${path}/task-runs?source_id=${source_id}&page_size=50`],
  shown: ([{ items }]) => [pick(items, 'run_id', ...FUNNEL), withAny(pick(items, 'run_id', 'ingested_count'))],
  plain: (how) => [
    `SELECT run_id, ${COUNT_FUNNEL} FROM ${candidates(OF_SOURCE)} GROUP BY run_id ORDER BY any(started_at) DESC LIMIT 50`,
    `SELECT run_id, count() FROM ${firstWrites(how, OF_PACKAGE, `${OF_PACKAGE} AND ${AMONG('run_id')}`)} GROUP BY run_id`,
  ],
};

const videos = {
  requests: ({ path }) => [`${path}/videos?status=ingested&page_size=50`],
  shown: ([{ items }]) => [pick(items, 'run_id', 'candidate_id', 'original_url', 'title')],
  plain(how) {
    const where = how.isTuned ? `${OF_PACKAGE} AND ${IN_RANGE}` : OF_PACKAGE;
    return [
      `SELECT run_id, candidate_id, url, title FROM ${candidates(where)}
        WHERE (run_id, candidate_id) IN (
          SELECT run_id, candidate_id FROM ${firstWrites(how, OF_PACKAGE, where)}
          ORDER BY started_at DESC, run_id DESC, candidate_id LIMIT 50
        )`,
    ];
  },
};

const filterReasons = {
  requests: ({ path, source_id }) => [`${path}/filter-breakdown?source_id=${source_id}`],
  shown([breakdown]) {
    const rules = breakdown.stages.flatMap(({ rules }, index) =>
      rules.map((rule) => [index + 2, rule.rule_id ?? '', rule.tried_count, rule.rejected_count]),
    );
    return [rules, pick([breakdown], ...FUNNEL), [[breakdown.ingested_count]]];
  },
  plain: (how) => [
    `SELECT stage_order, rule_id, count(), countIf(NOT is_pass) FROM step_fact FINAL
      WHERE ${OF_SOURCE} AND ${IN_RANGE} AND ${COUNTED} GROUP BY stage_order, rule_id`,
    `SELECT ${COUNT_FUNNEL} FROM ${candidates(`${OF_SOURCE} AND ${IN_RANGE}`)}`,
    `SELECT count() FROM ${firstWrites(how, OF_PACKAGE, `${OF_SOURCE} AND ${IN_RANGE}`)}`,
  ],
};

const trace = {
  requests: ({ asset_key }) => [`/videos:trace?url=${asset_key}&page_size=50`],
  shown: ([{ items }]) => [pick(items, 'run_id', 'title', 'is_primary')],
  plain: () => [
    `SELECT run_id, title, toBool((run_id, candidate_id) IN (
        SELECT run_id, candidate_id FROM ${firstWrites({}, 'asset_key = {asset_key: String}')}
      ))
      FROM ${candidates('asset_key = {asset_key: String}')} ORDER BY started_at DESC LIMIT 50`,
  ],
};

/** A page with `days` reaches further back than the last week. Drill-downs list or count facts themselves. */
export const PAGES = [
  { name: 'overview', ...overview },
  { name: 'package', ...onePackage },
  { name: 'package, 90 days', ...onePackage, days: 90 },
  { name: 'daily', ...daily },
  { name: 'daily, 90 days', ...daily, days: 90 },
  { name: 'explore, 90 days', ...explore, days: 90 },
  { name: 'explain', ...explain, days: 7 },
  { name: 'explain, 90 days', ...explain, days: 90 },
  { name: 'sources', ...sources },
  { name: "a source's runs", ...runs },
  { name: 'videos (drill-down)', ...videos },
  { name: 'filter reasons (drill-down)', ...filterReasons },
  { name: 'trace (drill-down)', ...trace },
];

export const parametersOf = ({ days = 7 }, subject) => ({
  ...subject,
  days,
  from: addDays(subject.to, 1 - days),
  compare_from: addDays(subject.to, 1 - 2 * days),
  compare_to: addDays(subject.to, -days),
});
