// Turns SHOW, DESCRIBE, EXISTS and USE into the SELECT that answers each. The guard checks that like any other, so the
// patterns here decide only what a statement means, never whether it may run.
import { literal } from '../../infra/clickhouse/quoting.ts';
import { refuse, unknownDatabase } from './refusals.ts';
import { ANALYST_DATABASE, type View } from './schema.ts';
import { unquoted } from './stand-ins.ts';
import { commentOf, rowsOf } from './system-tables.ts';

/** Answers in JSONCompact, and stops when the client leaves: DESCRIBE works out scalar subqueries. */
export type Ask = (sql: string) => Promise<Buffer>;

interface Asker {
  ask: Ask;
  views: View[];
  /** Whether SHOW FULL was typed. The engine leaves the word out when it prints SHOW FULL TABLES. */
  isFull: boolean;
  /** Makes a SELECT fit to run, or throws. */
  guard: (select: string) => Promise<string>;
}

type Parts = Partial<Record<string, string>>;

// The patterns are of the engine's own printing, which has one spelling of each statement.
const name = (group: string) => `(?<${group}>\\w+|\`(?:[^\`\\\\]|\\\\.)*\`)`;
const TABLE = `(?:${name('database')}\\.)?${name('table')}`;
const FROM_DATABASE = `(?: FROM ${name('database')})?`;
const FILTER = "(?: (?<like>(?:NOT )?I?LIKE '(?:[^'\\\\]|\\\\.)*'))?(?<clauses> (?:WHERE|LIMIT) .*)?";
const whole = (pattern: string) => new RegExp(`^${pattern}$`, 's');

const isOurs = (database = ANALYST_DATABASE) => unquoted(database) === ANALYST_DATABASE;
const viewOf = ({ database, table }: Parts, { views }: Asker) =>
  views.find((view) => isOurs(database) && view.name === unquoted(table));

function checkDatabase({ database }: Parts): void {
  if (!isOurs(database)) throw unknownDatabase(unquoted(database));
}

const filtered = (columns: string, from: string, key: string, { like, clauses = '' }: Parts) =>
  `SELECT ${columns} FROM (SELECT * FROM ${from}${like ? ` WHERE ${key} ${like}` : ''} ORDER BY ${key})${clauses}`;

/** The engine says what columns a SELECT has, and says what is wrong with one that names no view. */
async function describe(relation: string, { ask, guard }: Asker): Promise<[name: string, type: string][]> {
  const select = await guard(`SELECT * FROM ${relation}`);
  const answer = await ask(`DESCRIBE (${select})`);
  return (JSON.parse(String(answer)) as { data: [string, string][] }).data;
}

/** The condition on `system.tables` or `system.columns` for a view, which must exist. */
async function isView(parts: Parts, asker: Asker): Promise<string> {
  checkDatabase(parts);
  if (!viewOf(parts, asker)) await describe(parts.table ?? '', asker);
  return `table = ${literal(unquoted(parts.table))}`;
}

const STATEMENTS: [RegExp, (parts: Parts, asker: Asker) => string | Promise<string>][] = [
  [whole(`SHOW DATABASES${FILTER}`), (parts) => filtered('name', 'system.databases', 'name', parts)],
  [
    whole(`SHOW (?<temporary>TEMPORARY )?TABLES${FROM_DATABASE}${FILTER}`),
    (parts, { isFull }) => {
      checkDatabase(parts);
      const tables = parts.temporary ? '(SELECT * FROM system.tables LIMIT 0)' : 'system.tables';
      return filtered(isFull ? 'name, engine' : 'name', tables, 'name', parts);
    },
  ],
  [
    whole(`SHOW (?:EXTENDED )?(?<full>FULL )?COLUMNS FROM ${name('table')}${FROM_DATABASE}${FILTER}`),
    async (parts, asker) => {
      const columns = `(
        SELECT name AS field, type, if(match(type, '^(LowCardinality.)?Nullable'), 'YES', 'NO') AS \`null\`, '' AS key,
          CAST(NULL AS Nullable(String)) AS default, '' AS extra
          ${parts.full ? ", default AS collation, comment, '' AS privileges" : ''}
        FROM system.columns WHERE ${await isView(parts, asker)})`;
      return filtered('*', columns, 'field', parts);
    },
  ],
  [whole(`SHOW FUNCTIONS${FILTER}`), (parts) => filtered('*', 'system.functions', 'name', parts)],
  [
    whole(`SHOW CREATE (?:TABLE|VIEW) ${TABLE}`),
    async (parts, asker) =>
      `SELECT create_table_query AS statement FROM system.tables WHERE ${await isView(parts, asker)}`,
  ],
  [
    whole(`SHOW CREATE DATABASE ${name('database')}`),
    (parts) => {
      checkDatabase(parts);
      return "SELECT concat('CREATE DATABASE ', name, '\\nENGINE = ', engine) AS statement FROM system.databases";
    },
  ],
  [
    whole('DESCRIBE TABLE (?<relation>.*)'),
    async ({ relation = '' }, asker) => {
      const view = viewOf(whole(TABLE).exec(relation)?.groups ?? {}, asker);
      const rows = view
        ? view.columns.map((column) => [column.name, column.type, commentOf(column)])
        : (await describe(relation, asker)).map(([column, type]) => [column, type, '']);
      return `
        SELECT name, type, '' AS default_type, '' AS default_expression, comment, '' AS codec_expression, '' AS ttl_expression
        FROM ${rowsOf('name String, type String, comment String', rows)}`;
    },
  ],
  [whole(`EXISTS (?:TABLE|VIEW) ${TABLE}`), (parts, asker) => `SELECT ${viewOf(parts, asker) ? 1 : 0} AS result`],
  [whole(`EXISTS (?:DICTIONARY|TEMPORARY TABLE) ${TABLE}`), () => 'SELECT 0 AS result'],
  [whole(`EXISTS DATABASE ${name('database')}`), ({ database }) => `SELECT ${Number(isOurs(database))} AS result`],
  [
    whole(`USE ${name('database')}`),
    (parts) => {
      checkDatabase(parts);
      return 'SELECT name FROM system.databases LIMIT 0';
    },
  ],
];

export const isDiscovery = (printed: string): boolean => /^(SHOW|DESC|EXISTS|USE)/.test(printed);

export async function toSelect(printed: string, asker: Asker): Promise<string> {
  for (const [pattern, answer] of STATEMENTS) {
    const match = pattern.exec(printed);
    if (match) return answer(match.groups ?? {}, asker);
  }
  throw refuse(
    'SQL_DESCRIBES',
    'Only the views can be shown, as with SHOW TABLES, SHOW COLUMNS, SHOW CREATE, DESCRIBE and EXISTS.',
  );
}
