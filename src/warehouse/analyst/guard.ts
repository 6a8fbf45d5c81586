import { AppError } from '../../core/errors.ts';
import type { ClickHouse } from '../../storage/clickhouse.ts';
import { onlyRow } from '../../storage/database.ts';
import { PURE_TABLE_FUNCTIONS, readOffLimits, type OffLimits } from './engine-names.ts';

// The engine's own printing has no comments and one way to quote, so three kinds of token are enough to read it.
const TOKEN = /'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|[\w$]+|\S/gs;

const refuse = (reason: string) => new AppError('invalid', 'SQL_REFUSED', reason);

/**
 * Returns the statement as the engine prints it after parsing, or throws. Only that text is checked and run, so
 * nothing can hide in a comment or an escape. The read-only connection alone is not enough: it still reads files.
 */
export async function guardSelect(clickhouse: ClickHouse, sql: string): Promise<string> {
  const { printed } = onlyRow(
    await clickhouse.query<{ printed: string }>('SELECT formatQuerySingleLine({sql: String}) AS printed', { sql }),
  );
  if (!/^\(*(SELECT|WITH) /.test(printed)) throw refuse('Only one SELECT statement can be run.');
  const offLimits = await readOffLimits(clickhouse);
  checkWords(printed.match(TOKEN) ?? [], offLimits);
  const tree = await clickhouse.query<{ explain: string }>(`SELECT explain FROM (EXPLAIN AST ${printed})`);
  checkTree(
    tree.map((line) => line.explain.trim()),
    offLimits,
  );
  return printed;
}

// The syntax tree leaves out parts such as window definitions, and a function can be passed by its bare name.
function checkWords(tokens: string[], offLimits: OffLimits): void {
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    const word = token.replace(/^`|`$/g, '');
    if (token === 'SETTINGS') throw refuse('A query cannot change settings.');
    if (token === 'INTO' && next === 'OUTFILE') throw refuse('A query cannot write a file.');
    if (token === 'FORMAT' && next !== '(') throw refuse('Leave out FORMAT: the request chooses the format.');
    if (offLimits('function', word) || (next === '(' && offLimits('table function', word))) {
      throw refuse(`${word} reaches beyond the warehouse's views and cannot be used, not even as an alias.`);
    }
    if (next === '.' && offLimits('database', word)) {
      throw refuse(`The database ${word} cannot be named. Use the documented views by their plain names.`);
    }
  }
}

function checkTree(nodes: string[], offLimits: OffLimits): void {
  if (!nodes[0]?.startsWith('SelectWithUnionQuery')) throw refuse('Only one SELECT statement can be run.');
  for (const [index, node] of nodes.entries()) {
    const [kind, name = ''] = node.split(' ');
    if (kind === 'TableIdentifier' && (/[./]/.test(name) || offLimits('internal table', name))) {
      throw refuse(`${name} is not one of the documented views.`);
    }
    const isTableFunction = kind === 'Function' && nodes[index - 1]?.startsWith('TableExpression');
    if (isTableFunction && !PURE_TABLE_FUNCTIONS.includes(name.toLowerCase())) {
      throw refuse(`The table function ${name} cannot be used.`);
    }
  }
}
