import { placeholdersOf } from './sql-parameters.ts';
import { parseType } from './sql-types.ts';

const ENDS = ['from', 'to'] as const;

/** The ends of a board's or a digest's range that a query takes. A `from` that is not a day is a parameter like any other. */
export function rangeEndsOf(query: string): (typeof ENDS)[number][] {
  const days = placeholdersOf(query).filter(({ type }) => /^Date(32)?$/.test(parseType(type).name));
  return ENDS.filter((end) => days.some(({ name }) => name === end));
}
