import { COMMENT_OR_SPACE, tokensOf } from '../../core/sql-tokens.ts';

export interface Statement {
  query: string;
  format?: string;
  settings: [name: string, value: string][];
}

const ESCAPES: Record<string, string> = { 0: '\0', a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Reads the backslashes of a text in quotes, or of a parameter's value. */
export const unescaped = (text: string): string =>
  text.replace(/\\(x[0-7][\da-fA-F]|[0abfnrtv\\'"`/=])/g, (_, escape: string) =>
    escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : (ESCAPES[escape] ?? escape),
  );

const unquoted = (text: string) => (/^['"`]/.test(text) ? unescaped(text.slice(1, -1)) : text);

/** `SELECT a, format b` and `ORDER BY format DESC` end in no clause. */
const BEFORE_A_COLUMN = /^(SELECT|DISTINCT|BY|AS|AND|OR|NOT|WHERE|[,.+/=<>-])$/i;

/**
 * Takes FORMAT and SETTINGS off the end of a statement, where they may stand in either order. It need not be exact:
 * the guard reads what is left, and refuses any such clause in it.
 */
export function withoutClauses(sql: string): Statement {
  const tokens = tokensOf(sql);
  const words = tokens.flatMap((text, index) => (COMMENT_OR_SPACE.test(text) ? [] : [{ text, index }]));
  const statement: Omit<Statement, 'query'> = { settings: [] };
  const fromEnd = (count: number) => words.at(-count)?.text ?? '';
  let end = tokens.length;
  const cutAt = (word: number) => (end = words.splice(word)[0]?.index ?? end);

  for (;;) {
    while (fromEnd(1) === ';') cutAt(-1);
    const isFormat = /^FORMAT$/i.test(fromEnd(2)) && /^["`]?\w+["`]?$/.test(fromEnd(1));
    if (isFormat && !statement.format && words.length > 2 && !BEFORE_A_COLUMN.test(fromEnd(3))) {
      statement.format = unquoted(fromEnd(1));
      cutAt(-2);
      continue;
    }
    const start = words.findLastIndex(({ text }) => /^SETTINGS$/i.test(text));
    const settings = start > 0 && readSettings(words.slice(start + 1).map(({ text }) => text));
    if (!settings) return { ...statement, query: tokens.slice(0, end).join('') };
    statement.settings.unshift(...settings);
    cutAt(start);
  }
}

/** Undefined unless the words are all `name = value`, separated by commas. */
function readSettings(words: string[]): Statement['settings'] | undefined {
  const items: string[][] = [[]];
  let depth = 0;
  for (const word of words) {
    depth += Number(/^[([{]$/.test(word)) - Number(/^[)\]}]$/.test(word));
    if (depth < 0) return undefined;
    if (word === ',' && depth === 0) items.push([]);
    else items.at(-1)?.push(word);
  }
  const isValue = (parts: string[]) =>
    parts.length === 1 || /^(-?[\d.]+|[([{].*[)\]}])$/s.test(parts.join('')) || parts.every((part) => part[0] === "'");
  if (!items.every(([, sign, ...value]) => sign === '=' && value.length > 0 && isValue(value))) return undefined;
  return items.map(([name = '', , ...value]) => [
    unquoted(name),
    value.map(unquoted).join(value[0]?.[0] === "'" ? "'" : ''),
  ]);
}
