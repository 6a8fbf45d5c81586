import { toBusinessTime } from '../../core/calendar.ts';
import { sql, type Sql } from './sql.ts';

/** What the `sql` tag makes, or plain text that needs no values. */
export type Statement = { text: string; values: unknown[] } | string;

export interface Queryable {
  /**
   * One statement with bound parameters. In both drivers `bigint` and `numeric` come back as numbers, `date` as
   * `YYYY-MM-DD` and `timestamptz` as ISO text with Singapore's offset. Bind JSON as text: `${json}::text::jsonb`.
   */
  query<Row = never>(statement: Statement): Promise<Row[]>;
}

export interface Transaction extends Queryable {
  /** Several statements, without parameters. */
  runScript(sql: string): Promise<void>;
}

export interface Database extends Queryable {
  /**
   * Query only through `tx` inside: the embedded database has one connection, and would wait for itself.
   * `work` begins again if a package is busy, so it does nothing outside the database before it has its locks.
   */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
  /** Runs `work` once no other caller, in any process, holds this name. It opens no transaction. */
  exclusive<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
  /**
   * Inside `exclusive`: throws if the lock was lost with its connection, so that another may hold it by now.
   * The embedded database, which cannot lose one, lacks this.
   */
  confirmLock?(name: string): Promise<void>;
  /**
   * Between the transactions of a long piece of work: lets the calls that waited for the last one end, for a moment.
   * Only the embedded database, which has one connection, has this.
   */
  giveWay?(): Promise<void>;
  /** Rejects if the database does not answer. One that is only busy does. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

const INT8 = 20;
const DATE = 1082;
const TIMESTAMPTZ = 1184;
const NUMERIC = 1700;

/** By type id. The drivers' own parsers disagree on these. */
export const COLUMN_PARSERS: Record<number, (text: string) => unknown> = {
  [INT8]: Number,
  [NUMERIC]: Number,
  [DATE]: (text) => text,
  [TIMESTAMPTZ]: (text) => toBusinessTime(new Date(text.replace(' ', 'T').replace(/([+-]\d\d)$/, '$1:00'))),
};

/** For statements that always give a row, such as an aggregate or `INSERT … RETURNING`. */
export function onlyRow<Row>(rows: Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error('Expected a row, but the statement returned none');
  return row;
}

/** Reads many rows as one value, which the drivers do several times faster. Times come in Postgres's own ISO form. */
export const queryAsJson = async <Row>(db: Queryable, select: Sql): Promise<Row[]> =>
  onlyRow(await db.query<{ list: Row[] | null }>(sql`SELECT json_agg(item) AS list FROM (${select}) item`)).list ?? [];

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A pattern for Postgres's `~` that finds the text in any case. Under the C locale, ILIKE folds only A to Z. */
export const anyCasePattern = (text: string): string =>
  [...text]
    .map((letter) => `(?:${[...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])].map(escaped).join('|')})`)
    .join('');
