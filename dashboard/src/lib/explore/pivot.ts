// One answer, laid out as a table. Every total is summed from the same rows as the cells, so they always agree.
import { groupBy, sumOf } from '../../../../core/collections.ts';
import type { ExploreFigures, ExploreRow } from '../../../../core/contracts/explore.ts';
import { isTimeDimension, type Dimension, type ExploreMeasure } from '../../../../core/figures.ts';
import { periodsOf } from './periods.ts';
import type { Scope } from './scope.ts';

export const MOST_PIVOT_ROWS = 100;
export const MOST_PIVOT_COLUMNS = 92;

export interface PivotLine {
  /** One for each column; `undefined` where nothing ran. */
  cells: (number | null | undefined)[];
  total: number | null;
  previous: number | null;
}

/** A row or a column: its value in each of its dimensions, or how many were left over and are summed in it. */
export type Heading = { values: string[] } | { otherCount: number };
type Group = Heading & { rows: ExploreRow[] };

export interface Pivot {
  columns: Heading[];
  lines: (PivotLine & { heading: Heading })[];
  total: PivotLine;
}

/** A sum is unknown as soon as one of its parts is. */
function combine(parts: (ExploreFigures | undefined)[], measure: ExploreMeasure): number | null {
  const total = (name: ExploreMeasure) => sumOf(parts, (part) => part?.[name] ?? 0);
  if (measure === 'ingest_rate')
    return total('candidate_count') ? total('ingested_count') / total('candidate_count') : null;
  return parts.some((part) => part?.[measure] === null) ? null : total(measure);
}

const CALENDAR = { business_day: 'day', week: 'week', month: 'month' } as const;
const isCalendar = (dimension: Dimension): dimension is keyof typeof CALENDAR => dimension in CALENDAR;

export function pivotOf(scope: Scope, answered: ExploreRow[]): Pivot {
  const { measure, pivot } = scope;
  const rowDimensions = pivot.subrows ? [pivot.rows, pivot.subrows] : [pivot.rows];
  const calendars = new Map<Dimension, Set<string>>(
    [...rowDimensions, pivot.columns]
      .filter(isCalendar)
      .map((name) => [name, new Set(periodsOf(scope, CALENDAR[name]).map(({ key }) => key))]),
  );
  // A comparison that is longer than the range has days that match none of the range's.
  const inRange = answered.filter((row) => [...calendars].every(([name, keys]) => keys.has(row[name] ?? '')));

  /** Times come in order and with their gaps, and other values largest first. */
  function split(
    rows: ExploreRow[],
    [dimension, ...inner]: Dimension[],
    keepsGaps: boolean,
  ): Extract<Group, { values: string[] }>[] {
    if (!dimension) return [{ values: [], rows }];
    const groups = groupBy(rows, (row) => row[dimension] ?? '');
    const sizes = new Map([...groups].map(([value, group]) => [value, combine(group, measure) ?? -1]));
    const values = [...((keepsGaps && calendars.get(dimension)) || groups.keys())].sort();
    if (!isTimeDimension(dimension)) values.sort((a, b) => (sizes.get(b) ?? 0) - (sizes.get(a) ?? 0));
    return values.flatMap((value) =>
      split(groups.get(value) ?? [], inner, false).map((group) => ({ ...group, values: [value, ...group.values] })),
    );
  }

  function axisOf(dimensions: Dimension[], most: number): Group[] {
    const groups = split(inRange, dimensions, dimensions.length === 1);
    const rest = groups.slice(most);
    if (rest.length === 0) return groups;
    return [...groups.slice(0, most), { otherCount: rest.length, rows: rest.flatMap(({ rows }) => rows) }];
  }

  const columns = axisOf([pivot.columns], MOST_PIVOT_COLUMNS);
  const columnOf = new Map(columns.flatMap((column) => column.rows.map((row) => [row, column])));

  function lineOf(rows: ExploreRow[]): PivotLine {
    const byColumn = groupBy(rows, (row) => columnOf.get(row));
    return {
      cells: columns.map((column) => byColumn.get(column)).map((cell) => cell && combine(cell, measure)),
      total: combine(rows, measure),
      previous: combine(
        rows.map(({ previous }) => previous),
        measure,
      ),
    };
  }

  return {
    columns,
    lines: axisOf(rowDimensions, MOST_PIVOT_ROWS).map(({ rows, ...heading }) => ({ heading, ...lineOf(rows) })),
    total: lineOf(inRange),
  };
}
