import { z } from 'zod';
import type { NewSource } from '../../catalog/fields.ts';
import { readGridInThread } from '../../catalog/imports/check-pool.ts';
import { HEADER_SEARCH_ROWS, isBlank, type Grid } from '../../catalog/imports/grid.ts';
import { parseRows } from '../../catalog/imports/parse-rows.ts';
import { userText } from '../../core/contracts/common.ts';
import type { LegacyFile, LegacyFiles } from '../../core/contracts/legacy.ts';
import { newPackageSchema } from '../../core/contracts/packages.ts';
import { AppError } from '../../core/errors.ts';
import { wordRowError } from '../../core/import-wording.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import { malformedFile } from '../../core/text-files.ts';
import type { SourceType } from '../../core/vocabulary.ts';

const MOST_FAULTS_SHOWN = 100;

const legacyId = userText.max(128);
const { name, owner, description } = newPackageSchema.shape;
const directionRow = z.object({ direction_id: legacyId, name, owner, description: description.optional() });
const sourceRow = z.object({ direction_id: legacyId, legacy_id: legacyId, entity: userText.max(500).optional() });

export type SourceRow = z.infer<typeof sourceRow> & { line: number; source: NewSource };
export type DirectionRow = z.infer<typeof directionRow> & { line: number; sources: Record<SourceType, SourceRow[]> };
type GridReader = typeof readGridInThread;
type Directions = Map<string, DirectionRow>;

/** Each direction with its sources. Any bad row refuses all the files. */
export async function readLegacyFiles(
  files: LegacyFiles,
  readGrid: GridReader = readGridInThread,
): Promise<DirectionRow[]> {
  const directions: Directions = new Map();
  // First, or every source of a direction with a bad row would be named too.
  refuseFaults(await checkFile(readGrid, files.directions, 'query', (grid) => addDirections(grid, directions)));
  refuseFaults([
    ...(await checkFile(readGrid, files.queries, 'query', (grid) => addSourceRows(grid, 'query', directions))),
    ...(await checkFile(readGrid, files.accounts, 'account', (grid) => addSourceRows(grid, 'account', directions))),
  ]);
  return [...directions.values()];
}

async function checkFile(
  readGrid: GridReader,
  file: LegacyFile | undefined,
  sourceType: SourceType,
  read: (grid: Grid) => RowFault[],
) {
  if (!file) return [];
  try {
    const bytes = Buffer.from(file.content_base64, 'base64');
    const faults = read(await readGrid({ bytes, encoding: file.encoding }, sourceType));
    return faults.sort((a, b) => a.line - b.line).map((fault) => ({ file: file.name, ...fault }));
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    throw new AppError(error.kind, error.code, `${file.name}: ${error.message}`, error.details);
  }
}

function refuseFaults(faults: (RowFault & { file: string })[]): void {
  if (faults.length === 0) return;
  const shown = faults.slice(0, MOST_FAULTS_SHOWN);
  const lines = shown.map(({ file, line, field, reason }) => `${file} line ${line}, ${field}: ${reason}`);
  const message = [`Nothing was migrated. Errors: ${faults.length}.`, ...lines].join('\n');
  throw new AppError('invalid', 'INVALID_LEGACY_ROWS', message, shown);
}

function addDirections(grid: Grid, directions: Directions): RowFault[] {
  const faults: RowFault[] = [];
  for (const [line, row] of readTable(grid, directionRow, faults)) {
    const earlier = directions.get(row.direction_id);
    if (earlier) faults.push({ line, field: 'direction_id', reason: `Repeats line ${earlier.line}` });
    else directions.set(row.direction_id, { ...row, line, sources: { query: [], account: [] } });
  }
  return faults;
}

function addSourceRows(grid: Grid, source_type: SourceType, directions: Directions): RowFault[] {
  const faults: RowFault[] = [];
  const legacyRows = readTable(grid, sourceRow, faults);
  if (legacyRows.size === 0) return faults;
  const { changes, errorRows } = parseRows(grid, {
    source_type,
    package_id: '',
    package_name: '',
    is_name_shared: false,
  });
  for (const { row_number: line, errors } of errorRows) {
    const ofCells = errors.filter(({ code }) => code !== 'EXTRA_CELL');
    faults.push(...ofCells.map(({ field, reason }) => ({ line, field, reason })));
  }
  const lineById = new Map<string, number>();
  for (const { row_number: line, change } of changes) {
    const row = legacyRows.get(line);
    if (!row) continue;
    const refuse = (field: string, reason: string) => faults.push({ line, field, reason });
    const direction = directions.get(row.direction_id);
    const id = JSON.stringify([row.direction_id, row.legacy_id]);
    if (change.action !== 'add') refuse('schedule_period', 'A migration deletes nothing, so -1 is not allowed');
    else if (!direction) refuse('direction_id', `The directions file has no ${row.direction_id}`);
    else if (lineById.has(id)) refuse('legacy_id', `Repeats line ${lineById.get(id)}`);
    else direction.sources[source_type].push({ ...row, line, source: change.source });
    if (!lineById.has(id)) lineById.set(id, line);
  }
  return faults;
}

interface RowFault {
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
function readTable<Shape extends Record<string, z.ZodType>>(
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
