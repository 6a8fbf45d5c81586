// Decides whether an analyst's statement may run: one SELECT, over the documented views, with pure functions.
import type { Actor } from '../../core/roles.ts';
import { tokensOf, wordsOf } from '../../core/sql-tokens.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { literal } from '../../infra/clickhouse/quoting.ts';
import { isDiscovery, toSelect, type Ask } from './discovery.ts';
import { forbiddenView, refuse, unknownDatabase, unknownView } from './refusals.ts';
import { ANALYST_VIEWS, isHiddenFrom, readViews } from './schema.ts';
import { exchangeNames, isSessionFunction, unquoted, withStandIns, type Session } from './stand-ins.ts';

// The engine's own printing has no comments and one way to quote, so three kinds of token are enough to read it.
const TOKEN = /'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|[\w$]+|\S/gs;

const ONE_SELECT = 'Only one SELECT statement can be run.';

/** Who will see the rows. For a statement that runs on somebody else's behalf, that is not its author. */
export type Reader = Pick<Actor, 'name' | 'role'>;

/**
 * Returns the SELECT to run, or throws. It is made of the statement as the engine prints it after parsing, so nothing
 * can hide in a comment or an escape. The read-only connection alone is not enough: it still reads files.
 */
export async function guardSelect(
  clickhouse: ClickHouse,
  sql: string,
  reader: Reader,
  ask: Ask,
): Promise<{ statement: string; readsAudit: boolean }> {
  // The engine would call a malformed write a syntax error, or read `DELETE FROM x` as `SELECT DELETE FROM x`.
  const verb = findWrite(sql);
  if (verb) throw refuse('SQL_WRITES', `${ONE_SELECT} ${verb} writes, and the views are read-only.`, verb);
  const printed = await print(clickhouse, quoteNames(sql));
  const { database, offLimits } = await readEngine(clickhouse);
  const views = await readViews(clickhouse, reader.role);
  const session: Session = { user: reader.name, views, limits: clickhouse.restrictedLimits, isCallable: IS_CALLABLE };

  async function pass(select: string): Promise<string> {
    // Wherever it stands, so that no way of naming a table is overlooked.
    const hidden = namesIn(select).find((name) => isHiddenFrom(reader.role, name));
    if (hidden) throw forbiddenView(hidden);
    await check(clickhouse, exchangeNames(select, session, '').select, offLimits);
    return withStandIns(select, session, database);
  }
  const guard = async (select: string) => pass(await print(clickhouse, select));
  const isFull = wordsOf(sql.toUpperCase())[1] === 'FULL';
  const select = isDiscovery(printed)
    ? await print(clickhouse, await toSelect(printed, { ask, views, guard, isFull }))
    : printed;
  return { statement: await pass(select), readsAudit: namesIn(select).includes('operation_audit') };
}

/** A text keeps its quotes, and so is no name. */
const namesIn = (printed: string): string[] => (printed.match(TOKEN) ?? []).map((token) => unquoted(token));

async function print(clickhouse: ClickHouse, sql: string): Promise<string> {
  // Not a bound parameter: chdb would make it wait for the fold's queries, and them for it.
  const hex = Buffer.from(sql).toString('hex');
  const [printed = ''] = await readTexts(clickhouse, `SELECT formatQuerySingleLine(unhex('${hex}'))`);
  return printed;
}

async function check(clickhouse: ClickHouse, printed: string, offLimits: OffLimits): Promise<void> {
  if (!/^\(*(SELECT|WITH) /.test(printed)) throw refuse('SQL_NOT_A_SELECT', ONE_SELECT);
  const tokens: string[] = printed.match(TOKEN) ?? [];
  checkWords(tokens, offLimits, CALL_OF_IN.test(printed));
  // This only parses, but the read-only connection refuses EXPLAIN as a subquery.
  const tree = await clickhouse.query<{ explain: string }>(`SELECT explain FROM (EXPLAIN AST ${printed})`);
  const nodes = tree.map((line) => line.explain.trim());
  checkTree(nodes, offLimits);
  const checkedSelects = nodes.filter((node) => node.startsWith('SelectQuery ')).length;
  if (tokens.filter((token) => token === 'SELECT').length > checkedSelects) {
    throw refuse(
      'SQL_HIDDEN_SUBQUERY',
      'A subquery cannot stand in a window definition or a column transformer. Move it into WITH.',
    );
  }
}

async function readTexts(clickhouse: ClickHouse, sql: string): Promise<string[]> {
  const [texts = []] = JSON.parse(String(await clickhouse.queryRestricted(sql, 'JSONCompactColumns'))) as string[][];
  return texts;
}

/** `IN` or one of its kin as a function, as in `nullIn(x, name)`. The operator is printed with a space after it. */
const CALL_OF_IN = /\b(global)?(not)?(null)?in(IgnoreSet)?`?\(/i;

// The syntax tree leaves out parts such as window definitions, and a function can be passed by its bare name.
function checkWords(tokens: string[], offLimits: OffLimits, callsIn: boolean): void {
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    const word = unquoted(token);
    if (token === 'SETTINGS') throw refuse('SQL_SETTINGS', 'A query cannot change settings.');
    if (token === 'INTO' && next === 'OUTFILE') throw refuse('SQL_OUTFILE', 'A query cannot write a file.');
    if (token === 'FORMAT' && next !== '(')
      throw refuse('SQL_FORMAT', 'Leave out FORMAT: the request chooses the format.');
    const isFunction = offLimits('function', word) && (next === '(' || !isSessionFunction(word));
    // Every view has a hidden column `_database`, which holds the real name.
    if (isFunction || word === '_database' || (next === '(' && offLimits('table function', word))) {
      throw refuse(
        'SQL_OFF_LIMITS',
        `${word} reaches beyond the warehouse's views and cannot be used, not even as an alias.`,
        word,
      );
    }
    // `x IN name` reads a table, which the syntax tree shows as a plain identifier.
    if (offLimits('internal table', word)) {
      if (callsIn || tokens.slice(0, index).findLast((before) => before !== '(') === 'IN') throw unknownView(word);
    }
    if (next === '.' && offLimits('database', word)) {
      throw /^(system|information_schema)$/i.test(word)
        ? unknownView(`${word}.${unquoted(tokens[index + 2])}`)
        : unknownDatabase(word);
    }
  }
}

function checkTree(nodes: string[], offLimits: OffLimits): void {
  if (!nodes[0]?.startsWith('SelectWithUnionQuery')) throw refuse('SQL_NOT_A_SELECT', ONE_SELECT);
  for (const [index, node] of nodes.entries()) {
    const [kind, name = ''] = node.split(' ');
    // The engine puts system.one where a SELECT has no FROM.
    if (
      kind === 'TableIdentifier' &&
      name !== 'system.one' &&
      (/[./]/.test(name) || offLimits('internal table', name))
    ) {
      throw unknownView(name);
    }
    const isTableFunction = kind === 'Function' && nodes[index - 1]?.startsWith('TableExpression');
    if (isTableFunction && !PURE_TABLE_FUNCTIONS.includes(name.toLowerCase())) {
      throw refuse('SQL_OFF_LIMITS', `The table function ${name} cannot be used.`, name);
    }
  }
}

/** Functions of these kinds only compute. A kind that a newer engine adds is refused until it is listed. */
const PURE_CATEGORIES = [
  ...['Arithmetic', 'Arrays', 'Bit', 'Bitmap', 'Comparison', 'Conditional', 'Dates and Times', 'Distance', 'Encoding'],
  ...['Financial', 'Geo', 'Hash', 'IP Address', 'JSON', 'Logical', 'Map', 'Mathematical', 'Null', 'Random Number'],
  ...['Rounding', 'String', 'String Replacement', 'String Search', 'String Splitting', 'Time Window', 'Tuple'],
  ...['Type Conversion', 'URL', 'UUID'],
];

const OTHER_PURE_FUNCTIONS = [
  ...['bar', 'byteSize', 'caseWithExpression', 'countDigits', 'digits', 'finalizeAggregation', 'identity', 'ignore'],
  ...['formatReadableDecimalSize', 'formatReadableQuantity', 'formatReadableSize', 'formatReadableTimeDelta'],
  ...['materialize', 'nested', 'parseTimeDelta', 'revision', 'rowNumberInAllBlocks', 'throwIf', 'toTypeName'],
  ...['transform', 'version', 'queryID', 'in', 'notIn', 'exists', 'grouping'],
];

const PURE_TABLE_FUNCTIONS = ['numbers', 'generate_series', 'generateseries', 'values', 'zeros'];

const listOf = (names: string[]) => `(${names.map(literal).join(', ')})`;

const IS_CALLABLE = `
  is_aggregate OR if(alias_to = '', name, alias_to) IN (
    SELECT name FROM system.functions
    WHERE categories IN ${listOf(PURE_CATEGORIES)} OR name IN ${listOf(OTHER_PURE_FUNCTIONS)}
  )`;

const NAMES = `
  SELECT 'database' AS kind, lower(name) AS word FROM system.databases
  UNION ALL
  SELECT 'internal table', lower(name) FROM system.tables
  WHERE database = currentDatabase() AND name NOT IN {views: Array(String)}
  UNION ALL
  SELECT 'table function', lower(name) FROM system.table_functions
  WHERE lower(name) NOT IN {tableFunctions: Array(String)} AND name != 'format'
  UNION ALL
  SELECT 'function', lower(name) FROM system.functions WHERE NOT (${IS_CALLABLE})`;

type Kind = 'database' | 'internal table' | 'table function' | 'function';
type OffLimits = (kind: Kind, name: string) => boolean;

interface Engine {
  /** The warehouse's real name. */
  database: string;
  offLimits: OffLimits;
}

const known = new WeakMap<ClickHouse, Engine>();

/** Asks the engine itself what it has beyond the allowed, so that its own additions are covered too. */
export async function readEngine(clickhouse: ClickHouse): Promise<Engine> {
  const remembered = known.get(clickhouse);
  if (remembered) return remembered;
  const rows = await clickhouse.query<{ kind: Kind; word: string }>(NAMES, {
    views: ANALYST_VIEWS,
    tableFunctions: PURE_TABLE_FUNCTIONS,
  });
  const names = new Set(rows.map(({ kind, word }) => `${kind} ${word}`));
  const [database = ''] = await readTexts(clickhouse, 'SELECT currentDatabase()');
  const engine: Engine = { database, offLimits: (kind, name) => names.has(`${kind} ${name.toLowerCase()}`) };
  known.set(clickhouse, engine);
  return engine;
}

// The statement as it was typed is read only to quote its names and to tell what it asks for. It lets nothing pass.
const WRITES =
  /^(?:ALTER|ATTACH|CREATE|DELETE|DETACH|DROP|EXCHANGE|GRANT|INSERT|MERGE|OPTIMIZE|RENAME|REPLACE|RESTORE|REVOKE|TRUNCATE|UNDROP|UPDATE|UPSERT)$/;

/** The engine takes a name such as 累计 only in quotes. */
const quoteNames = (sql: string): string =>
  tokensOf(sql)
    .map((token) => (/^[\p{L}\p{M}\p{N}_]+$/u.test(token) && /\P{ASCII}/u.test(token) ? `\`${token}\`` : token))
    .join('');

/** The verb of a write, well-formed or not, that opens a statement or follows its WITH clause. */
function findWrite(sql: string): string | undefined {
  const words = wordsOf(sql.toUpperCase());
  let depth = 0;
  let isSelecting = false;
  for (const [index, word] of words.entries()) {
    const before = words[index - 1] ?? ';';
    const opens = before === ';' || (before === ')' && depth === 0 && words[0] === 'WITH' && !isSelecting);
    // replace() and truncate() are functions too.
    if (opens && WRITES.test(word) && words[index + 1] !== '(') return word;
    depth += Number(word === '(') - Number(word === ')');
    isSelecting ||= word === 'SELECT' && depth === 0;
  }
  return undefined;
}
