// Reads SQL as it was typed. Nothing that runs rests on this: the guard checks the engine's own printing.
const TYPED_TOKEN = new RegExp(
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
export const COMMENT_OR_SPACE = /^(?:--|\/[/*]|#[ !]|\s)/;

/** The engine's block comments nest. */
function endOfComment(sql: string, start: number): number {
  let depth = 0;
  for (const { 0: delimiter, index } of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += delimiter === '/*' ? 1 : -1;
    if (depth === 0) return start + index + delimiter.length;
  }
  return sql.length;
}

/** Joined, the tokens are the text again. */
export function tokensOf(sql: string): string[] {
  const tokens = [];
  for (let start = 0; start < sql.length;) {
    TYPED_TOKEN.lastIndex = start;
    const end = TYPED_TOKEN.exec(sql)?.[0] === '/*' ? endOfComment(sql, start) : TYPED_TOKEN.lastIndex;
    tokens.push(sql.slice(start, end));
    start = end;
  }
  return tokens;
}

/** The tokens without comments and spaces. */
export const wordsOf = (sql: string): string[] => tokensOf(sql).filter((token) => !COMMENT_OR_SPACE.test(token));
