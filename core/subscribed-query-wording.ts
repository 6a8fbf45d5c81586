// What a digest or an alert says of a saved query. It is all plain text.
import type { QueryFailure, QueryRule, QueryTable, SubscribedQuery } from './contracts/subscriptions.ts';
import type { Fault } from './faults.ts';
import { LANGUAGE_TAGS, translate, type Language, type Translations } from './language.ts';

export interface WordedTable {
  title: string;
  /** The saved query's page. */
  path: string;
  columns: QueryTable['columns'];
  rows: string[][];
  /** What was left out, or why there are no rows. */
  notes: string[];
}

/** A page can word the engine's complaints in its reader's language. Without that, they stay in English. */
export type DescribeFault = (fault: Fault) => string | undefined;

const TEXT = {
  query_rows: { zh: '“{name}”有结果', en: '“{name}” returns any rows' },
  query_above: { zh: '“{name}”的 {column} 高于 {limit}', en: '{column} of “{name}” above {limit}' },
  query_below: { zh: '“{name}”的 {column} 低于 {limit}', en: '{column} of “{name}” below {limit}' },
  noRows: { zh: '没有结果。', en: 'No rows.' },
  someRows: { zh: '仅显示前 {shown} 行，共 {total, number} 行。', en: 'The first {shown} of {total, number} rows.' },
  manyRows: {
    zh: '仅显示前 {shown} 行，共至少 {total, number} 行。',
    en: 'The first {shown} of at least {total, number} rows.',
  },
  someColumns: { zh: '仅显示 {shown} 列，共 {total} 列。', en: '{shown} of {total} columns.' },
} satisfies Record<string, Translations>;

const READINGS: Record<QueryRule['type'] | 'none', Translations> = {
  query_rows: { zh: '{count, number} 行', en: '{count, plural, one {# row} other {# rows}}' },
  query_above: { zh: '{column} 最高为 {value}', en: 'the highest {column} is {value}' },
  query_below: { zh: '{column} 最低为 {value}', en: 'the lowest {column} is {value}' },
  none: { zh: '{column} 没有数值', en: '{column} has no value' },
};

const FAILURES: Record<QueryFailure['reason'], Translations> = {
  deleted: { zh: '该 SQL 已被删除。', en: 'The query was deleted.' },
  not_shared: { zh: '该 SQL 已不再共享。', en: 'The query is no longer shared.' },
  not_allowed: { zh: '订阅人的角色不能运行 SQL。', en: 'The subscriber’s role may not run SQL.' },
  not_own: {
    zh: '他人的 SQL 不能把审计记录发往 Webhook 或邮箱。请另存一份自己的 SQL，再订阅它。',
    en: 'Somebody else’s query may not send the audit log to a webhook or an address. Save your own copy, and subscribe to that.',
  },
  failed: { zh: '该 SQL 运行失败。', en: 'The query failed.' },
  no_column: { zh: '结果中没有所选的字段。', en: 'The result does not have the chosen column.' },
  not_a_number: { zh: '所选的字段不是数字。', en: 'The chosen column is not a number.' },
  too_many_rows: { zh: '结果行数过多，无法全部检查。', en: 'The result has too many rows to check them all.' },
};

const formatNumber = (value: number, language: Language) =>
  value.toLocaleString(LANGUAGE_TAGS[language], { maximumSignificantDigits: 15 });

type Query = SubscribedQuery & { table?: QueryTable | null };

/** Opens it on the days that it ran for. */
export function savedQueryPath({ saved_query_id, table }: Query): string {
  const search = new URLSearchParams({ saved: saved_query_id });
  for (const [name, day] of Object.entries(table?.days ?? {}).sort()) search.set(`param.${name}`, day);
  return `/sql?${search}`;
}

/** `failed of “Runs by package” above 10` */
export function describeQueryRule(rule: QueryRule, name: string, language: Language): string {
  const limit = rule.type !== 'query_rows' && { column: rule.column, limit: formatNumber(rule.threshold, language) };
  return translate(TEXT[rule.type], language, { name, ...limit });
}

/** `3 rows`, or `the highest failed is 12` */
export function describeQueryReading(rule: QueryRule, value: number | null, language: Language): string {
  if (rule.type === 'query_rows') return translate(READINGS.query_rows, language, { count: value ?? 0 });
  const { type, column } = rule;
  if (value === null) return translate(READINGS.none, language, { column });
  return translate(READINGS[type], language, { column, value: formatNumber(value, language) });
}

export function describeQueryFailure(failure: QueryFailure, language: Language, describeFault?: DescribeFault): string {
  const cause = (failure.fault && describeFault?.(failure.fault)) ?? failure.message;
  return [translate(FAILURES[failure.reason], language), ...(cause ? [cause] : [])].join(language === 'zh' ? '' : ' ');
}

function notesOn({ columns, rows, row_count, column_count, is_truncated }: QueryTable, language: Language): string[] {
  if (rows.length === 0) return [translate(TEXT.noRows, language)];
  const cuts = [
    [is_truncated ? TEXT.manyRows : TEXT.someRows, rows.length, row_count],
    [TEXT.someColumns, columns.length, column_count],
  ] as const;
  return cuts.flatMap(([text, shown, total]) => (shown < total ? [translate(text, language, { shown, total })] : []));
}

export function wordQuery(query: Query, language: Language, describeFault?: DescribeFault): WordedTable {
  const { name, failure, table } = query;
  return {
    title: name,
    path: savedQueryPath(query),
    columns: table?.columns ?? [],
    rows: table?.rows.map((cells) => cells.map((cell) => cell ?? 'NULL')) ?? [],
    notes: [
      ...(failure ? [describeQueryFailure(failure, language, describeFault)] : []),
      ...(table ? notesOn(table, language) : []),
    ],
  };
}
