// The model of the figures: every measure and dimension, declared once. Rollup reads, the API's fields and enums and
// the analysts' column descriptions all follow from these two tables. No zod, so that the dashboard can import them.
import type { Translations } from './language.ts';
import { PLATFORMS } from './vocabulary.ts';

/** A count that `run_total` and every rollup have as a column of this name. Its SQL is the sum of that column. */
interface MeasureDefinition extends Translations {
  /** The column that counts the runs which did not report this stage. One such run makes the sum null. */
  gaps?: string;
  /** `counts` is a field of every funnel that the API answers. `seals` is too, and a sealed day also keeps it. */
  shownIn?: 'counts' | 'seals';
}

export const MEASURE = {
  run_count: { shownIn: 'counts', en: 'Runs', zh: '运行次数' },
  failed_run_count: { en: 'Runs that failed', zh: '失败的运行次数' },
  candidate_count: { shownIn: 'seals', en: 'Candidates fetched', zh: '抓回量' },
  canonical_count: {
    shownIn: 'seals',
    gaps: 'canonical_gaps',
    en: 'Candidates with a canonical URL; NULL if not reported',
    zh: '规范化通过量；未上报为 NULL',
  },
  business_pass_count: {
    shownIn: 'seals',
    gaps: 'business_pass_gaps',
    en: 'Candidates that passed the rules; NULL if not reported',
    zh: '业务通过量；未上报为 NULL',
  },
  download_success_count: {
    shownIn: 'seals',
    gaps: 'download_success_gaps',
    en: 'Candidates downloaded; NULL if not reported',
    zh: '下载成功量；未上报为 NULL',
  },
  asset_write_count: { shownIn: 'seals', en: 'Writes to the library, repeats included', zh: '写库量，含重复写库' },
  ingested_count: {
    shownIn: 'seals',
    en: 'Primary attributions, plus the writes of counts-only runs',
    zh: '入库量：主归因数加仅计数运行的写库量',
  },
  download_pending_count: { shownIn: 'counts', en: 'Downloads still pending', zh: '待下载量' },
  undeduplicated_count: {
    shownIn: 'counts',
    en: 'The part of ingested_count from counts-only runs',
    zh: '入库量中来自仅计数运行、未去重的部分',
  },
  library_count: { en: 'Videos that were new to the whole library', zh: '全库首次写入的视频数' },
} as const satisfies Record<string, MeasureDefinition>;

export interface DimensionDefinition extends Translations {
  /** The coarsest rows that it can be read from. `catalog` is the source as it is now, in `mirror_source`. */
  grain: 'package' | 'day' | 'hour' | 'source' | 'catalog';
  /** An expression over those rows. Left out, it is the column of the dimension's name. */
  sql?: string;
  /** For a stretch of the calendar: its expression over a day. */
  sqlOfDay?: (day: string) => string;
  /** The ClickHouse type of its values, unless that is String. */
  type?: 'Date';
  /** Its name in the trend's `by`. Left out, the trend does not offer it. */
  trendName?: string;
  /** Gives it a list in the distribution, whose items are told apart by these dimensions, from the top level down. */
  sharePath?: readonly string[];
}

const platformsInWords = (comma: string, or: string) =>
  `${PLATFORMS.slice(0, -1).join(comma)} ${or} ${PLATFORMS.at(-1)}`;

export const DIMENSION = {
  business_day: {
    grain: 'day',
    sqlOfDay: (day) => day,
    type: 'Date',
    en: 'The Singapore day on which the run started',
    zh: '业务日：运行开始时的新加坡日期',
  },
  week: {
    grain: 'day',
    sqlOfDay: (day) => `toMonday(${day})`,
    type: 'Date',
    en: 'The Monday of the week in which the run started',
    zh: '运行开始时所在周的周一',
  },
  month: {
    grain: 'day',
    sqlOfDay: (day) => `formatDateTime(${day}, '%Y-%m')`,
    en: 'The month in which the run started, as YYYY-MM',
    zh: '运行开始时所在的月份，格式为 YYYY-MM',
  },
  hour: {
    grain: 'hour',
    sql: "formatDateTime(bucket, '%H')",
    en: 'The Singapore hour in which the run started, from 00 to 23',
    zh: '运行开始时的新加坡小时，00 到 23',
  },
  package_id: { grain: 'package', trendName: 'package', en: 'The package', zh: '策略包 ID' },
  source_id: { grain: 'source', en: 'The Query or account', zh: '抓取单元（Query 或账号）ID' },
  source_type: { grain: 'package', en: 'query or account', zh: '抓取单元类型：query 或 account' },
  category_l1: {
    grain: 'catalog',
    trendName: 'category',
    sharePath: ['category_l1'],
    en: 'The first-level category',
    zh: '一级类目',
  },
  category_l2: {
    grain: 'catalog',
    sharePath: ['category_l1', 'category_l2'],
    en: 'The second-level category',
    zh: '二级类目',
  },
  category_l3: {
    grain: 'catalog',
    sharePath: ['category_l1', 'category_l2', 'category_l3'],
    en: 'The third-level category',
    zh: '三级运动',
  },
  platform: {
    grain: 'package',
    trendName: 'platform',
    sharePath: ['platform'],
    en: platformsInWords(', ', 'or'),
    zh: `平台：${platformsInWords('、', '或')}`,
  },
} as const satisfies Record<string, DimensionDefinition>;

export type Measure = keyof typeof MEASURE;
export type Dimension = keyof typeof DIMENSION;

/** The names of the entries that have `Trait`. */
type Having<Table, Trait> = { [Name in keyof Table]: Table[Name] extends Trait ? Name : never }[keyof Table];
export type GappedMeasure = Having<typeof MEASURE, { gaps: string }>;
type ShownMeasure = Having<typeof MEASURE, { shownIn: string }>;
type SealedMeasure = Having<typeof MEASURE, { shownIn: 'seals' }>;
type TrendDimension = Having<typeof DIMENSION, { trendName: string }>;
type ShareDimension = Having<typeof DIMENSION, { sharePath: object }>;

/** Builds an object with one field for each name. */
export const fieldsOf = <Name extends string, Value>(names: readonly Name[], valueOf: (name: Name) => Value) =>
  Object.fromEntries(names.map((name) => [name, valueOf(name)])) as Record<Name, Value>;

export const MEASURE_NAMES = Object.keys(MEASURE) as Measure[];
export const hasGaps = (name: Measure): name is GappedMeasure => 'gaps' in MEASURE[name];
export const SHOWN_MEASURES = MEASURE_NAMES.filter((name): name is ShownMeasure => 'shownIn' in MEASURE[name]);
export const SEALED_MEASURES = SHOWN_MEASURES.filter(
  (name): name is SealedMeasure => MEASURE[name].shownIn === 'seals',
);

export const DIMENSION_NAMES = Object.keys(DIMENSION) as Dimension[];
export const SHARE_DIMENSIONS = DIMENSION_NAMES.filter(
  (name): name is ShareDimension => 'sharePath' in DIMENSION[name],
);
const trendDimensions = DIMENSION_NAMES.filter((name): name is TrendDimension => 'trendName' in DIMENSION[name]);
export const TREND_NAMES = trendDimensions.map((name) => DIMENSION[name].trendName);
export const DIMENSION_OF_TREND = Object.fromEntries(
  trendDimensions.map((name) => [DIMENSION[name].trendName, name]),
) as Record<(typeof TREND_NAMES)[number], TrendDimension>;

export const isTimeDimension = (name: Dimension): boolean => ['day', 'hour'].includes(DIMENSION[name].grain);

/** What Explore offers: every count, and the rate that follows from two of them. */
export const EXPLORE_MEASURES = [...MEASURE_NAMES, 'ingest_rate' as const];
export type ExploreMeasure = (typeof EXPLORE_MEASURES)[number];

export const EXPLORE_LIMITS = {
  dimensions: 3,
  rows: 10_000,
  /** Of one dimension. */
  filterValues: 1000,
  days: 3660,
  /** When a source or a category is a dimension or a filter. */
  daysBySource: 731,
  /** When the rows are split by source and by time. */
  daysBySourceAndTime: 366,
  /** When the rows are split by day and by hour, so that the hours alone stay within `rows`. */
  daysByDayAndHour: 366,
  /** When the hour and a source or category are dimensions or filters. No rollup has both, so runs are read. */
  daysByHourAndSource: 92,
} as const;

/** The rows of a digest's table. */
export const DIGEST_MEASURES = [
  'ingested_count',
  'candidate_count',
  'ingest_rate',
  'run_count',
  'failed_run_count',
] as const;
