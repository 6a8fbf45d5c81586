import { groupBy } from '../../core/collections.ts';
import { MAX_IMPORT_ROWS, PREVIEW_ROWS, type FileFault, type FileReading } from '../../core/contracts/imports.ts';
import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import { AppError } from '../../core/errors.ts';
import { toStorableText } from '../../core/text.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { ExistingSource, SourceList } from '../sources/read-sources.ts';
import type { BatchCounts, SheetStart } from './batches.ts';
import { fieldOf, findHeader, lackOf, missingToAdd, type Header } from './columns.ts';
import { isUpdatable, parseExisting } from './existing.ts';
import { isBlank, malformedList, tooManyRows, type NamedGrid, type WantedList } from './grid.ts';
import { checkPackage, readChange, rowsUnder, type Change, type ImportTarget } from './parse-rows.ts';
import { placeRows, type ImportedList, type KnownPackage } from './place-rows.ts';
import { countDrafted, countRows, planChanges } from './plan-changes.ts';
import { readGrids, type ListFile } from './read-grid.ts';
import { updateReader } from './read-update.ts';
import { PERIOD, type RowReader } from './row-reader.ts';
import { packRows, type StoredRow, type UploadRows } from './uploads.ts';

const PREVIEW_COLUMNS = 50;
const PREVIEW_CHARACTERS = 200;

export interface FileCheck extends ListFile {
  /** One list, or for a workbook the packages that its rows may name. */
  target: ImportTarget | { packages: KnownPackage[]; create_packages: boolean };
  update_existing?: boolean;
}

/** Gives the pages of each list. Which lists a file needs is known only once it has been read. */
export type ExistingLoader = (lists: SourceList[]) => Promise<string[][]>;

/** Ready to store, so that the server's thread does no work per row. */
export interface CheckedFile extends UploadRows {
  header: string[];
  sheets: SheetStart[];
  reading: FileReading;
  counts: BatchCounts;
}

export async function checkFile(check: FileCheck, loadExisting: ExistingLoader): Promise<CheckedFile> {
  const { target, update_existing: toUpdate = false } = check;
  const wanted = { sourceType: 'source_type' in target ? target.source_type : null, toUpdate };
  const isWorkbook = wanted.sourceType === null;
  const { sheets, encoding } = await readGrids(check, wanted);
  const tables = tablesOf(sheets, wanted);
  const rows = tables.flatMap((table) => table.rows);
  if (rows.length > MAX_IMPORT_ROWS) throw tooManyRows();

  const rowsByList = groupByList(rows, target);
  const lists = [...rowsByList.keys()].filter((list) => list !== undefined);
  const stored = lists.filter((list): list is ImportedList & SourceList => list.package_id !== null);
  const pages = await loadExisting(stored);
  const pagesOf = new Map<ImportedList, string[] | undefined>(stored.map((list, index) => [list, pages[index]]));
  const outcomes: StoredRow[][] = [];
  for (const list of lists) {
    const existing = await parseExisting(pagesOf.get(list) ?? []);
    outcomes.push(await checkList(rowsByList.get(list) ?? [], list.source_type, existing, toUpdate));
  }
  if (isWorkbook) outcomes.forEach((ofList, list) => ofList.forEach((row) => (row.list = list)));
  const unplaced = (rowsByList.get(undefined) ?? []).map(asError);
  const checked = [...outcomes.flat(), ...unplaced].sort((a, b) => a.row_number - b.row_number);
  if (!isWorkbook && toUpdate) refuseIfUnusable(tables, checked, target);

  const counts: BatchCounts = countRows(checked);
  if (isWorkbook)
    counts.lists = lists.map((list, index) => ({
      ...list,
      ...countRows(outcomes[index] ?? []),
      draft_rows: countDrafted(outcomes[index] ?? []),
    }));
  const { header, cellsOf } = joinHeaders(tables);
  const errorRows = [];
  for (const [index, row] of counts.error_rows > 0 ? checked.entries() : []) {
    const cells = cellsOf(rows[index]);
    if (row.errors)
      errorRows.push({ row_number: row.row_number, cells: cells.map(toStorableText), errors: row.errors });
    else row.cells = cells;
  }
  return {
    header: header.map(toStorableText),
    sheets: isWorkbook ? tables.flatMap(({ name, offset }) => (name === null ? [] : { name, offset })) : [],
    reading: {
      encoding,
      preview: tables.slice(0, 1).flatMap(previewOf),
      hidden_rows: tables.flatMap(({ grid, header }) =>
        grid.filter((row) => row.isHidden && row.row_number > header.row_number),
      ).length,
    },
    counts,
    chunks: await packRows(checked),
    errorPages: [...chunksOf(errorRows)].map((page) => JSON.stringify(page)),
  };
}

interface Table extends NamedGrid {
  /** Added to its row numbers, so that they go on from those of the sheet before. */
  offset: number;
  header: Header;
  rows: RowReader[];
}

function tablesOf(sheets: NamedGrid[], { sourceType, toUpdate }: WantedList): Table[] {
  const tables: Table[] = [];
  for (const { name, grid } of sheets) {
    const offset = tables.at(-1)?.rows.at(-1)?.row_number ?? 0;
    try {
      const header = findHeader(grid, sourceType, toUpdate);
      tables.push({ name, grid, offset, header, rows: rowsUnder(header, grid, offset) });
    } catch (error) {
      if (sourceType || !name || !(error instanceof AppError) || error.code !== 'MALFORMED_FILE') throw error;
      throw malformedList({ ...(error.details as [FileFault])[0], sheet: name });
    }
  }
  return tables;
}

function groupByList(rows: RowReader[], target: FileCheck['target']): Map<ImportedList | undefined, RowReader[]> {
  if ('packages' in target) {
    const lists = placeRows(rows, target.packages, target.create_packages);
    return groupBy(rows, (row) => lists.get(row));
  }
  for (const row of rows) checkPackage(row, target);
  const { package_id, package_name: name, source_type } = target;
  return new Map([[{ package_id, name, source_type }, rows]]);
}

const asError = ({ row_number, errors }: RowReader): StoredRow => ({ row_number, outcome: 'error', errors });

async function checkList(
  rows: RowReader[],
  type: SourceType,
  existing: ExistingSource[],
  toUpdate: boolean,
): Promise<StoredRow[]> {
  const known = new Set(existing.map((source) => source.source_id));
  const deletes = (row: RowReader) => row.peek('schedule_period', PERIOD) === DELETING_PERIOD;
  const idOf = (row: RowReader) => row.values('source_id')[0]?.trim();
  const deleted = new Set(toUpdate ? rows.filter(deletes).map(idOf) : []);
  const readUpdate = updateReader(existing.filter(isUpdatable), type, deleted);

  function read(row: RowReader): Change | undefined {
    if (toUpdate && !deletes(row)) {
      const [update, id] = [readUpdate(row), idOf(row)];
      if (update) return update;
      // A whole row is added whatever its id, as when one package's export is imported into another.
      if (id && missingToAdd(row.header, type).length > 0) return row.refuse('source_id', id, 'UNKNOWN_SOURCE');
    }
    const change = readChange(row, type);
    // A row may delete only a source of the list that it is imported into.
    if (change?.action !== 'delete' || known.has(change.source_id)) return change;
    return row.refuse('source_id', change.source_id, 'UNKNOWN_SOURCE');
  }

  const changes = rows.flatMap((row) => {
    const change = read(row);
    row.refuseExtraCells();
    return change && row.errors.length === 0 ? { row_number: row.row_number, change } : [];
  });
  const planned = await planChanges(changes, existing);
  let next = 0;
  return rows.map((row) => {
    const plan = planned[next]?.row_number === row.row_number ? planned[next++] : undefined;
    if (plan?.refusal) {
      const subject = type === 'query' ? 'query_text' : 'account_url';
      const field = plan.refusal === 'REPEATED_SOURCE' || !row.has(subject) ? 'source_id' : subject;
      row.refuse(field, row.values(field)[0] ?? '', plan.refusal);
    }
    return plan && !plan.refusal ? plan : asError(row);
  });
}

/** A file that updates may lack columns. If it names no source at all, those columns are what is wrong with it. */
function refuseIfUnusable([table]: Table[], rows: StoredRow[], target: FileCheck['target']): void {
  if (!table || !('source_type' in target) || table.header.columns.has('source_id')) return;
  const missing = missingToAdd(table.header, target.source_type);
  const lacks = ({ errors }: StoredRow) => errors?.some(({ field }) => field === missing[0]);
  if (missing.length > 0 && rows.every(lacks)) throw lackOf(table.header, missing);
}

/** One header for all the sheets, so that their rows can be downloaded as one list. */
function joinHeaders(tables: Table[]): { header: string[]; cellsOf: (row: RowReader | undefined) => string[] } {
  const header: string[] = [];
  const columnByKey = new Map<string, number>();
  const columnsOf = new Map<Header, number[]>();
  for (const table of tables) {
    const keys = table.header.cells.map((name) => fieldOf(name) ?? name);
    const columns = keys.map((name, index) => {
      const key = `${keys.slice(0, index).filter((earlier) => earlier === name).length} ${name}`;
      const column = columnByKey.get(key) ?? header.push(table.header.cells[index] ?? '') - 1;
      columnByKey.set(key, column);
      return column;
    });
    columnsOf.set(table.header, columns);
  }
  function cellsOf(row: RowReader | undefined): string[] {
    if (!row || tables.length === 1) return row?.cells ?? [];
    const cells = header.map(() => '');
    columnsOf.get(row.header)?.forEach((column, index) => (cells[column] = row.cells[index] ?? ''));
    return cells;
  }
  return { header, cellsOf };
}

/** Of two columns with one name, the second is told apart by its number. */
function previewOf({ header, rows }: Table): FileReading['preview'] {
  const shown = (text = '') => toStorableText(text.slice(0, PREVIEW_CHARACTERS));
  const names = header.cells.map((name) => shown(name.trim()));
  const columns = [...names.entries()]
    .filter(([, name]) => !isBlank(name))
    .slice(0, PREVIEW_COLUMNS)
    .map(([index, name]) => ({ index, name: names.indexOf(name) < index ? `${name} (${index + 1})` : name }));
  return rows
    .slice(0, PREVIEW_ROWS)
    .map(({ cells }) => Object.fromEntries(columns.map(({ index, name }) => [name, shown(cells[index])])));
}
