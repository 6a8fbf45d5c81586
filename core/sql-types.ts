// Reads the name of a ClickHouse type, of a column or of a parameter.
export interface ColumnType {
  /** Such as `UInt64` or `Array`, without `Nullable` and `LowCardinality`. */
  name: string;
  parameters: string[];
}

const ELEMENT_NAME = /^(\w+|`(?:[^`\\]|\\.)*`) /s;

/** An element of a named tuple starts with its name, which is given as SQL spells it. */
export const elementNameOf = (text: string): string | undefined => ELEMENT_NAME.exec(text.trim())?.[1];

export function parseType(text: string): ColumnType {
  const [, name = text, inside = ''] = /^(\w+)(?:\((.*)\))?$/s.exec(text.trim().replace(ELEMENT_NAME, '')) ?? [];
  const parameters = splitParameters(inside);
  const isWrapper = ['Nullable', 'LowCardinality', 'SimpleAggregateFunction'].includes(name);
  return isWrapper ? parseType(parameters.at(-1) ?? '') : { name, parameters };
}

function splitParameters(text: string): string[] {
  const parameters = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`|[(),]/gs)) {
    if (token === '(') depth += 1;
    if (token === ')') depth -= 1;
    if (token !== ',' || depth > 0) continue;
    parameters.push(text.slice(start, index));
    start = index + 1;
  }
  return text === '' ? [] : [...parameters, text.slice(start)];
}
