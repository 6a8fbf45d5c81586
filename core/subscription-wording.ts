// What a digest or an alert says, for the inbox, e-mail and chats alike. It is all plain text.
import { FEWEST_CANDIDATES_FOR_RATE, FEWEST_USUAL_WEEKS, SMALLEST_USUAL_COUNT, USUAL_WEEKS } from './alert-rule.ts';
import type {
  Alert,
  AlertRule,
  Digest,
  FailureNotice,
  QueryAlert,
  Reading,
  SubscriptionEvent,
  SubscriptionRule,
} from './contracts/subscriptions.ts';
import { describeChange, describePart, formatChange } from './explain-wording.ts';
import { DIMENSION_LABELS, MEASURE_LABELS, nameOfValue } from './figure-labels.ts';
import { DIGEST_MEASURES, DIMENSION_NAMES, type Dimension, type ExploreMeasure } from './figures.ts';
import { LANGUAGE_TAGS, translate, type Language, type MessageValues, type Translations } from './language.ts';
import { ATTENTION_REASON_NAMES } from './reason-names.ts';
import {
  describeQueryReading,
  describeQueryRule,
  savedQueryPath,
  wordQuery,
  type DescribeFault,
  type WordedTable,
} from './subscribed-query-wording.ts';

export interface Line {
  text: string;
  /** A page of the dashboard. */
  path: string;
}

export interface Worded {
  /** Holds nothing from users. */
  title: string;
  /** The title with the subscription's name. */
  heading: string;
  summary: string[];
  /** `sentences` say the same as the rows, where there can be no table. */
  table: { head: string[]; rows: string[][]; sentences: string[] } | null;
  sections: { title: string; lines: Line[] }[];
  queries: WordedTable[];
  notes: string[];
  link: Line;
}

const MOST_VALUES_NAMED = 5;

const TEXT = {
  day: { zh: '每日简报', en: 'Daily digest' },
  week: { zh: '每周简报', en: 'Weekly digest' },
  firing: { zh: '告警', en: 'Alert' },
  recovered: { zh: '告警已恢复', en: 'Recovered' },
  quiet: { zh: '告警未触发', en: 'Alert not firing' },
  failed: { zh: 'SQL 无法运行', en: 'A saved query cannot be run' },
  test: { zh: '{title}（测试）', en: '{title} (test)' },
  sample: { zh: '{name}（样例）', en: '{name} (sample)' },
  withSamples: { zh: '{name}（含样例数据）', en: '{name} (with sample data)' },
  labelled: { zh: '{label}：{text}', en: '{label}: {text}' },
  sentence: { zh: '{text}。', en: '{text}.' },
  range: { zh: '{from} 至 {to}', en: '{from} to {to}' },
  compared: { zh: '{days}，对比 {before}。', en: '{days}, against {before}.' },
  andMore: { zh: '{names}等 {total} 项', en: '{names} and {more} more' },
  notReported: { zh: '未上报', en: 'not reported' },
  measure: { zh: '指标', en: 'Figure' },
  now: { zh: '本期', en: 'Now' },
  before: { zh: '上期', en: 'Before' },
  change: { zh: '变化', en: 'Change' },
  points: { zh: '{points} 个百分点', en: '{points} pt' },
  figure: { zh: '{measure}：{now}（上期 {before}，{change}）', en: '{measure}: {now} (before {before}, {change})' },
  causes: { zh: '主要原因', en: 'Top causes' },
  causesAgainst: { zh: '主要原因（对比 {days}）', en: 'Top causes, against {days}' },
  arithmetic: {
    zh: '原因由实测数量计算得出，数字为对入库量的影响。',
    en: 'Causes are arithmetic on measured counts. Each ends with what it did to the ingested videos.',
  },
  packages: { zh: '值得查看的策略包', en: 'Packages to look at' },
  fallen: {
    zh: '入库量从 {before, number} 降至 {now, number}',
    en: 'Ingested fell from {before, number} to {now, number}',
  },
  morePackages: { zh: '另有 {count, number} 个', en: '{count, number} more' },
  noPackages: { zh: '没有需要查看的策略包。', en: 'No package needs a look.' },
  skipped: {
    zh: '之前有 {count, number} 期未能按时发送，不再补发。',
    en: '{count, plural, one {# earlier digest} other {# earlier digests}} could not be sent in time, and will not follow.',
  },
  explain: { zh: '查看变化原因', en: 'See why it changed' },
  explore: { zh: '查看数据', en: 'Explore the figures' },
  openQuery: { zh: '打开 SQL', en: 'Open the query' },
  openSubscriptions: { zh: '打开简报与告警', en: 'Open digests and alerts' },
  passingRows: { zh: '下表只列出越过阈值的行。', en: 'The table has only the rows that passed the threshold.' },
  triedAgain: {
    zh: '之后每次仍会重试，同一原因不再重复通知。在此期间告警不做判断，简报的其余内容照常发送。',
    en: 'It is tried again each time, and you are told of this cause once. Meanwhile an alert is not judged, and a digest goes on without it.',
  },
  footer: {
    zh: '此邮件来自 {owner} 在 crawlbook 中的订阅，可由其本人或管理员修改或停止。',
    en: '{owner} set this up in crawlbook, where they or an admin can change or stop it.',
  },
  value: { zh: '{days} 的{measure}为 {value}。', en: '{measure}, {days}: {value}.' },
  valueAndUsual: {
    zh: '{days} 的{measure}为 {value}，平常为 {usual}。',
    en: '{measure}, {days}: {value}, against a usual {usual}.',
  },
  since: { zh: '此告警始于 {day} 的数据。', en: 'It began with the figures of {day}.' },
  condition: { zh: '触发条件：{rule}。', en: 'Fires when: {rule}.' },
  periodOfDay: { zh: '单日', en: 'a day' },
  periodOfWeek: { zh: '近 7 天', en: 'the last 7 days' },
  above: { zh: '{period}{measure}高于 {limit}', en: '{measure} of {period} above {limit}' },
  below: { zh: '{period}{measure}低于 {limit}', en: '{measure} of {period} below {limit}' },
  fall: {
    zh: '{period}{measure}比平常下降 {limit} 或以上',
    en: '{measure} of {period} {limit} or more under the usual',
  },
  usual: {
    zh: '“平常”是前 {weeks} 周同期（相同星期几）的中位数，告警期间保持不变。',
    en: 'The usual is the median of the same weekdays in the {weeks} weeks before. It is held while the alert fires.',
  },
  too_few: {
    zh: '数量太少，无法判断：下降告警要求平常至少为 {usual}，入库率要求抓回量至少为 {candidates}。',
    en: 'Too few to judge: a fall needs a usual count of {usual}, and a rate {candidates} candidates.',
  },
  no_history: {
    zh: '历史数据不足 {weeks} 周，无法判断。',
    en: 'Not judged: there are fewer than {weeks} earlier weeks.',
  },
  not_reported: { zh: '部分运行未上报此环节，无法判断。', en: 'Not judged: some runs did not report this stage.' },
} satisfies Record<string, Translations>;

const wordsIn = (language: Language) => (key: keyof typeof TEXT, values?: MessageValues) =>
  translate(TEXT[key], language, values);

export function formatFigure(measure: ExploreMeasure, value: number | null, language: Language): string {
  if (value === null) return measure === 'ingest_rate' ? '–' : translate(TEXT.notReported, language);
  const style = measure === 'ingest_rate' ? 'percent' : 'decimal';
  return value.toLocaleString(LANGUAGE_TAGS[language], { style, maximumFractionDigits: 2 });
}

function formatDifference(measure: ExploreMeasure, now: number | null, before: number | null, language: Language) {
  if (now === null || before === null) return '–';
  const percent = (share: number) => formatChange(Math.round(share * 1000) / 10, language);
  if (measure === 'ingest_rate') return translate(TEXT.points, language, { points: percent(now - before) });
  return before === 0 ? formatChange(now, language) : `${percent(now / before - 1)}%`;
}

const formatDays = ({ from, to }: Digest['compare'], language: Language) =>
  from === to ? to : translate(TEXT.range, language, { from, to });

/** `Ingested of a day below 100` */
export function describeAlertRule(rule: AlertRule, language: Language): string {
  const words = wordsIn(language);
  return words(rule.type, {
    measure: MEASURE_LABELS[rule.measure][language],
    period: words(rule.period === 'day' ? 'periodOfDay' : 'periodOfWeek'),
    limit: rule.type === 'fall' ? `${rule.percent}%` : formatFigure(rule.measure, rule.threshold, language),
  });
}

export const describeUsual = (language: Language): string => translate(TEXT.usual, language, { weeks: USUAL_WEEKS });

/** Null for a verdict that was reached. */
export function describeUnjudged({ verdict }: Pick<Reading, 'verdict'>, language: Language): string | null {
  if (verdict === 'met' || verdict === 'not_met') return null;
  const limits = { usual: SMALLEST_USUAL_COUNT, candidates: FEWEST_CANDIDATES_FOR_RATE, weeks: FEWEST_USUAL_WEEKS };
  return translate(TEXT[verdict], language, limits);
}

export type Names = Pick<Digest, 'names' | 'sample_ids'>;
export type Filters = Partial<Record<Dimension, string[] | undefined>>;

export function nameOf(id: string, { names, sample_ids }: Names, language: Language): string {
  const name = (Object.hasOwn(names, id) && names[id]) || id;
  return sample_ids.includes(id) ? translate(TEXT.sample, language, { name }) : name;
}

/** One line for each filter: `Package: Tennis, Golf` */
export function describeFilters(rule: SubscriptionRule, names: Names, language: Language): string[] {
  const filters: Filters = 'filters' in rule ? rule.filters : {};
  const words = wordsIn(language);
  return DIMENSION_NAMES.flatMap((dimension) => {
    const values = filters[dimension];
    if (!values) return [];
    const named = values
      .slice(0, MOST_VALUES_NAMED)
      .map((value) => nameOfValue(dimension, value, language) ?? nameOf(value, names, language));
    const [list, more] = [named.join(language === 'zh' ? '、' : ', '), values.length - named.length];
    const text = more > 0 ? words('andMore', { names: list, more, total: values.length }) : list;
    return words('labelled', { label: DIMENSION_LABELS[dimension][language], text });
  });
}

function explainPath({ from, to, compare }: Digest | Alert, packageIds: string[] = []): string {
  const query = new URLSearchParams({ from, to, compare_from: compare.from, compare_to: compare.to });
  if (packageIds.length === 1) query.set('package_id', packageIds.join());
  return `/explain?${query}`;
}

/** Explain covers all packages or one. Anything else opens in Explore. */
function linkOf(data: Digest | Alert, measure: ExploreMeasure, language: Language): Line {
  const { package_id, ...others } = data.rule.filters;
  if (measure === 'ingested_count' && Object.keys(others).length === 0 && (package_id?.length ?? 1) === 1)
    return { text: translate(TEXT.explain, language), path: explainPath(data, package_id) };
  const query = new URLSearchParams({ from: data.from, to: data.to, measure });
  for (const name of DIMENSION_NAMES)
    for (const value of (data.rule.filters as Filters)[name] ?? []) query.append(name, value);
  return { text: translate(TEXT.explore, language), path: `/explore?${query}` };
}

function causesOf(data: Digest | Alert, title: string, language: Language): Worded['sections'] {
  const words = wordsIn(language);
  const lines = data.causes.map((part) => ({
    text: words('labelled', {
      label: part.is_sample ? words('sample', { name: part.package_name }) : part.package_name,
      text: describePart(part, language),
    }),
    path: explainPath(data, [part.package_id]),
  }));
  return lines.length > 0 ? [{ title, lines }] : [];
}

type Body = Omit<Worded, 'heading'>;

const notesOnCauses = ({ causes }: Digest | Alert, language: Language) =>
  causes.length > 0 ? [translate(TEXT.arithmetic, language)] : [];

function wordDigest(data: Digest, language: Language, describeFault?: DescribeFault): Body {
  const words = wordsIn(language);
  const { figures, previous, packages, more_package_count, skipped_count } = data;
  const rows = DIGEST_MEASURES.map((measure) => ({
    measure: MEASURE_LABELS[measure][language],
    now: formatFigure(measure, figures[measure], language),
    before: formatFigure(measure, previous[measure], language),
    change: formatDifference(measure, figures[measure], previous[measure], language),
  }));
  const toLookAt = packages.map(({ package_id, has_fallen, attention_reasons, ...counts }) => {
    const reasons = [
      ...(has_fallen ? [words('fallen', { now: counts.ingested_count, before: counts.previous_ingested_count })] : []),
      ...attention_reasons.map((reason) => translate(ATTENTION_REASON_NAMES[reason], language)),
    ];
    return {
      text: words('labelled', { label: nameOf(package_id, data, language), text: reasons.join(' · ') }),
      path: has_fallen ? explainPath(data, [package_id]) : `/packages/${encodeURIComponent(package_id)}`,
    };
  });
  if (more_package_count > 0) toLookAt.push({ text: words('morePackages', { count: more_package_count }), path: '/' });
  const change = { ingested_count: figures.ingested_count ?? 0, previous_ingested_count: previous.ingested_count ?? 0 };
  const columns = ['measure', 'now', 'before', 'change'] as const;
  return {
    title: words(data.rule.period),
    summary: [
      words('sentence', { text: describeChange(change, language) }),
      words('compared', { days: formatDays(data, language), before: formatDays(data.compare, language) }),
      ...describeFilters(data.rule, data, language),
    ],
    table: {
      head: columns.map((column) => words(column)),
      rows: rows.map((row) => columns.map((column) => row[column])),
      sentences: rows.map((row) => words('figure', row)),
    },
    sections: [
      ...causesOf(data, words('causes'), language),
      ...(toLookAt.length > 0 ? [{ title: words('packages'), lines: toLookAt }] : []),
    ],
    queries: (data.queries ?? []).map((query) => wordQuery(query, language, describeFault)),
    notes: [
      ...(toLookAt.length === 0 ? [words('noPackages')] : []),
      ...(skipped_count > 0 ? [words('skipped', { count: skipped_count })] : []),
      ...notesOnCauses(data, language),
    ],
    link: linkOf(data, 'ingested_count', language),
  };
}

function wordAlert(data: Alert, language: Language): Body {
  const words = wordsIn(language);
  const { rule, usual, since } = data;
  const unjudged = describeUnjudged(data, language);
  return {
    title: words(data.state),
    summary: [
      words(usual === null ? 'value' : 'valueAndUsual', {
        days: formatDays(data, language),
        measure: MEASURE_LABELS[rule.measure][language],
        value: formatFigure(rule.measure, data.value, language),
        usual: formatFigure(rule.measure, usual, language),
      }),
      ...(unjudged ? [unjudged] : []),
      ...(since && since !== data.to ? [words('since', { day: since })] : []),
      words('condition', { rule: describeAlertRule(rule, language) }),
      ...describeFilters(rule, data, language),
    ],
    table: null,
    sections: causesOf(data, words('causesAgainst', { days: formatDays(data.compare, language) }), language),
    queries: [],
    notes: [...(rule.type === 'fall' ? [describeUsual(language)] : []), ...notesOnCauses(data, language)],
    link: linkOf(data, rule.measure, language),
  };
}

function wordQueryAlert(data: QueryAlert, language: Language): Body {
  const words = wordsIn(language);
  const { rule, query, since } = data;
  const reading = words('labelled', {
    label: formatDays(data, language),
    text: describeQueryReading(rule, data.value, language),
  });
  return {
    title: words(data.state),
    summary: [
      words('sentence', { text: reading }),
      ...(since && since !== data.to ? [words('since', { day: since })] : []),
      words('condition', { rule: describeQueryRule(rule, query.name, language) }),
      ...(data.verdict === 'met' && rule.type !== 'query_rows' ? [words('passingRows')] : []),
    ],
    table: null,
    sections: [],
    queries: query.table?.row_count ? [wordQuery(query, language)] : [],
    notes: [],
    link: { text: words('openQuery'), path: savedQueryPath(query) },
  };
}

function wordFailures({ queries }: FailureNotice, language: Language, describeFault?: DescribeFault): Body {
  const words = wordsIn(language);
  return {
    title: words('failed'),
    summary: [],
    table: null,
    sections: [],
    queries: queries.map((query) => wordQuery(query, language, describeFault)),
    notes: [words('triedAgain')],
    link: { text: words('openSubscriptions'), path: '/alerts' },
  };
}

function bodyOf({ kind, data }: SubscriptionEvent, language: Language, describeFault?: DescribeFault): Body {
  if (kind === 'digest') return wordDigest(data, language, describeFault);
  if (data.state === 'failed') return wordFailures(data, language, describeFault);
  return 'query' in data ? wordQueryAlert(data, language) : wordAlert(data, language);
}

export function wordSubscriptionEvent(
  event: SubscriptionEvent,
  language: Language,
  describeFault?: DescribeFault,
): Worded {
  const words = wordsIn(language);
  const { name, is_test, has_sample_data } = event.data;
  const body = bodyOf(event, language, describeFault);
  const title = is_test ? words('test', { title: body.title }) : body.title;
  const marked = (text: string) => (has_sample_data ? words('withSamples', { name: text }) : text);
  return {
    ...body,
    title: marked(title),
    heading: marked(name === body.title ? title : words('labelled', { label: title, text: name })),
  };
}

export const wordMailFooter = (owner: string, language: Language): Line => ({
  text: translate(TEXT.footer, language, { owner }),
  path: '/alerts',
});
