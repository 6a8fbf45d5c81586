import { AppError } from '../../core/errors.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { findWrite, quoteNames } from './as-typed.ts';
import { PURE_TABLE_FUNCTIONS, readOffLimits, type OffLimits } from './engine-names.ts';

// The engine's own printing has no comments and one way to quote, so three kinds of token are enough to read it.
const TOKEN = /'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|[\w$]+|\S/gs;

const ONE_SELECT = 'Only one SELECT statement can be run.';

const refuse = (code: string, reason: string, name?: string) =>
  new AppError('invalid', 'SQL_REFUSED', reason, undefined, [{ code, values: name ? { name } : undefined }]);

/**
 * Returns the statement as the engine prints it after parsing, or throws. Only that text is checked and run, so
 * nothing can hide in a comment or an escape. The read-only connection alone is not enough: it still reads files.
 */
export async function guardSelect(clickhouse: ClickHouse, sql: string): Promise<string> {
  // The engine would call a malformed write a syntax error, or read `DELETE FROM x` as `SELECT DELETE FROM x`.
  const verb = findWrite(sql);
  if (verb) throw refuse('SQL_WRITES', `${ONE_SELECT} ${verb} writes, and the views are read-only.`, verb);
  // Not a bound parameter: chdb would make it wait for the fold's queries, and them for it.
  const [printed = ''] = await readTexts(
    clickhouse,
    `SELECT formatQuerySingleLine(unhex('${Buffer.from(quoteNames(sql)).toString('hex')}'))`,
  );
  if (/^(DESC|SHOW|EXISTS)/.test(printed)) {
    throw refuse(
      'SQL_DESCRIBES',
      'Only SELECT can be run. The views and their columns are listed at GET /api/v1/sql/schema.',
    );
  }
  if (!/^\(*(SELECT|WITH) /.test(printed)) throw refuse('SQL_NOT_A_SELECT', ONE_SELECT);
  const offLimits = await readOffLimits(clickhouse);
  const tokens: string[] = printed.match(TOKEN) ?? [];
  checkWords(tokens, offLimits);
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
  return printed;
}

async function readTexts(clickhouse: ClickHouse, sql: string): Promise<string[]> {
  const [texts = []] = JSON.parse(String(await clickhouse.queryRestricted(sql, 'JSONCompactColumns'))) as string[][];
  return texts;
}

// The syntax tree leaves out parts such as window definitions, and a function can be passed by its bare name.
function checkWords(tokens: string[], offLimits: OffLimits): void {
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    const word = token.replace(/^`|`$/g, '');
    if (token === 'SETTINGS') throw refuse('SQL_SETTINGS', 'A query cannot change settings.');
    if (token === 'INTO' && next === 'OUTFILE') throw refuse('SQL_OUTFILE', 'A query cannot write a file.');
    if (token === 'FORMAT' && next !== '(')
      throw refuse('SQL_FORMAT', 'Leave out FORMAT: the request chooses the format.');
    if (offLimits('function', word) || (next === '(' && offLimits('table function', word))) {
      throw refuse(
        'SQL_OFF_LIMITS',
        `${word} reaches beyond the warehouse's views and cannot be used, not even as an alias.`,
        word,
      );
    }
    // `x IN name` reads a table, which the syntax tree shows as a plain identifier.
    if (offLimits('internal table', word) && tokens.slice(0, index).findLast((before) => before !== '(') === 'IN') {
      throw refuse('SQL_UNKNOWN_VIEW', `${word} is not one of the documented views.`, word);
    }
    if (next === '.' && offLimits('database', word)) {
      throw refuse(
        'SQL_DATABASE',
        `The database ${word} cannot be named. Use the documented views by their plain names.`,
        word,
      );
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
      throw refuse('SQL_UNKNOWN_VIEW', `${name} is not one of the documented views.`, name);
    }
    const isTableFunction = kind === 'Function' && nodes[index - 1]?.startsWith('TableExpression');
    if (isTableFunction && !PURE_TABLE_FUNCTIONS.includes(name.toLowerCase())) {
      throw refuse('SQL_OFF_LIMITS', `The table function ${name} cannot be used.`, name);
    }
  }
}
