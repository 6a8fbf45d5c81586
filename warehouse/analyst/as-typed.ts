// Reads a statement as it was typed, to be kind to it. Nothing here decides what may run: see guard.ts.

const TOKEN = new RegExp(
  [
    /(?:--|\/\/|#[ !]).*/,
    /\/\*/,
    /'(?:[^'\\]|\\[^])*'?|"(?:[^"\\]|\\[^])*"?|`(?:[^`\\]|\\[^])*`?|‘[^’]*’?|“[^”]*”?/,
    /(\$\w*\$)[^]*?\1/,
    /[\p{L}\p{M}\p{N}_$]+/u,
    /[^]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
);
const COMMENT_OR_SPACE = /^(?:--|\/[/*]|#[ !]|\s)/;
const WRITES =
  /^(?:ALTER|ATTACH|CREATE|DELETE|DETACH|DROP|EXCHANGE|GRANT|INSERT|MERGE|OPTIMIZE|RENAME|REPLACE|RESTORE|REVOKE|TRUNCATE|UNDROP|UPDATE|UPSERT)$/;

/** The engine's block comments nest. */
function endOfComment(sql: string, start: number): number {
  let depth = 0;
  for (const { 0: mark, index } of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return start + index + mark.length;
  }
  return sql.length;
}

function tokensOf(sql: string): string[] {
  const tokens = [];
  for (let start = 0; start < sql.length;) {
    TOKEN.lastIndex = start;
    const end = TOKEN.exec(sql)?.[0] === '/*' ? endOfComment(sql, start) : TOKEN.lastIndex;
    tokens.push(sql.slice(start, end));
    start = end;
  }
  return tokens;
}

/** The engine takes a name such as 累计 only in quotes. */
export const quoteNames = (sql: string): string =>
  tokensOf(sql)
    .map((token) => (/^[\p{L}\p{M}\p{N}_]+$/u.test(token) && /\P{ASCII}/u.test(token) ? `\`${token}\`` : token))
    .join('');

/** The verb of a write, well-formed or not, that opens a statement or follows its WITH clause. */
export function findWrite(sql: string): string | undefined {
  const words = tokensOf(sql.toUpperCase()).filter((token) => !COMMENT_OR_SPACE.test(token));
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
