import { COMMENT_OR_SPACE, tokensOf } from './sql-tokens.ts';

export interface Placeholder {
  name: string;
  /** As it was typed, such as `Array(String)`. */
  type: string;
}

/** Cuts a statement into its `{name: Type}` and the text between them. Comments and quoted text have none. */
export function splitAtPlaceholders(sql: string): (string | Placeholder)[] {
  const parts: (string | Placeholder)[] = [];
  let open: string[] = [];
  for (const token of tokensOf(sql)) {
    if (token === '{') parts.push(...open.splice(0));
    (token === '{' || open.length > 0 ? open : parts).push(token);
    if (token !== '}') continue;
    const text = open.map((inside) => (COMMENT_OR_SPACE.test(inside) ? ' ' : inside)).join('');
    const [, name, type] = /^\{ *([\p{L}_][\p{L}\p{N}_]*) *:(.+)\}$/su.exec(text) ?? [];
    parts.push(...(name && type ? [{ name, type: type.trim() }] : open));
    open = [];
  }
  return [...parts, ...open];
}

/** Each parameter once, in order, with the type that it has where it first stands. */
export function placeholdersOf(sql: string): Placeholder[] {
  const all = splitAtPlaceholders(sql).filter((part) => typeof part !== 'string');
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}
