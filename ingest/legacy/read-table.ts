import { z } from 'zod';
import { malformedFile } from '../../core/text-files.ts';
import { HEADER_SEARCH_ROWS, isBlank, type Grid } from '../../catalog/imports/grid.ts';
import { wordRowError } from '../../core/import-wording.ts';
import { queryKeyOf } from '../../core/query-key.ts';

export interface RowFault {
  line: number;
  field: string;
  reason: string;
}

const ALIASES: Record<string, string[]> = {
  legacy_id: ['source_id', 'query_id', 'account_id'],
  entity: ['实体'],
};

const simplify = (name: string): string => queryKeyOf(name).replace(/(?<=.)\([^()]*\)|[ _*:-]/g, '');

function columnsOf(field: string, cells: string[]): number[] {
  const names = [field, ...(ALIASES[field] ?? [])].map(simplify);
  return cells.flatMap((cell, column) => (names.includes(simplify(cell)) ? [column] : []));
}

/** The columns that an import does not know, by line. A row that fails the schema is added to `faults`. */
export function readTable<Shape extends Record<string, z.ZodType>>(
  grid: Grid,
  schema: z.ZodObject<Shape>,
  faults: RowFault[],
): Map<number, z.infer<z.ZodObject<Shape>>> {
  const header = grid.slice(0, HEADER_SEARCH_ROWS).find(({ cells }) => columnsOf('direction_id', cells).length > 0);
  if (!header) throw malformedFile(grid[0]?.row_number ?? 1, 'direction_id', 'Missing from the header');
  const fields = Object.entries(schema.shape).map(([field, cell]) => {
    const [column, other] = columnsOf(field, header.cells);
    if (other !== undefined) throw malformedFile(header.row_number, field, 'Two columns give this field');
    if (column === undefined && !cell.safeParse(undefined).success) {
      throw malformedFile(header.row_number, field, 'Missing from the header');
    }
    return { field, column: column ?? -1 };
  });

  const rows = new Map<number, z.infer<z.ZodObject<Shape>>>();
  for (const { row_number: line, cells, faults: cellFaults } of grid) {
    if (line <= header.row_number || header.cells.every((name, column) => name === (cells[column] ?? ''))) continue;
    const values = fields.map(({ field, column }) => {
      const cell = cells[column] ?? '';
      const code = cellFaults?.[column];
      if (code) faults.push({ line, field, reason: wordRowError({ code, field }, 'en') });
      return [field, isBlank(cell) ? undefined : cell.trim()];
    });
    const parsed = schema.safeParse(Object.fromEntries(values), {
      error: ({ input }) => (input === undefined ? 'Required' : undefined),
    });
    if (!cells.slice(header.cells.length).every(isBlank)) {
      faults.push({ line, field: 'row', reason: 'More cells than the header. Quote text that has a separator' });
    } else if (parsed.success) rows.set(line, parsed.data);
    else
      faults.push(
        ...parsed.error.issues.map(({ path, message }) => ({ line, field: z.core.toDotPath(path), reason: message })),
      );
  }
  return rows;
}
