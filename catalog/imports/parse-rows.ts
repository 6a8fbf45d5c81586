import { MAX_IMPORT_ROWS, type ImportCounts, type ValidCounts } from '../../core/contracts/imports.ts';
import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import { MAX_SOURCE_CHARACTERS } from '../../core/contracts/source-drafts.ts';
import { addressIn, newAccountKeyOf } from '../../core/platforms/account-key.ts';
import { parsePlatformUrl } from '../../core/platforms/index.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import { toStorableText } from '../../core/text.ts';
import type { Platform, SourceType } from '../../core/vocabulary.ts';
import { identityOf, MAX_KEY_BYTES, type NewSource, type SourceSubject } from '../fields.ts';
import type { ExistingSource } from '../sources/read-sources.ts';
import { findHeader, type Header } from './columns.ts';
import { malformedList, tooManyRows, type Grid, type GridRow } from './grid.ts';
import { ORIGIN, PERIOD, PLATFORM, PRIORITY, RowReader, type CellError } from './row-reader.ts';

const MAX_CHARACTERS = { ...MAX_SOURCE_CHARACTERS, id: 256 };

export interface ImportTarget {
  source_type: SourceType;
  package_id: string;
  package_name: string;
  /** Whether another package has the same name. */
  is_name_shared: boolean;
}

export type Change = { action: 'add'; source: NewSource } | { action: 'delete'; source_id: string };

export interface ChangeRow {
  row_number: number;
  change: Change;
  cells: string[];
}

export interface ErrorRow {
  row_number: number;
  cells: string[];
  errors: CellError[];
}

export interface ParsedFile {
  header: Header;
  /** Those under the header. */
  rows: Grid;
  changes: ChangeRow[];
  errorRows: ErrorRow[];
}

/** Everything that can be said about a file without the package's sources. */
export function parseRows(grid: Grid, target: ImportTarget): ParsedFile {
  const header = findHeader(grid, target.source_type);
  const rows = grid.filter((row) => row.row_number > header.row_number && !repeatsHeader(row, header));
  if (rows.length === 0) throw malformedList({ code: 'NO_ROWS', line: header.row_number + 1, field: 'file' });
  if (rows.length > MAX_IMPORT_ROWS) throw tooManyRows();

  const parsed: ParsedFile = { header, rows, changes: [], errorRows: [] };
  for (const gridRow of rows) {
    const { row_number, cells, faults } = followLinks(gridRow, header);
    const row = new RowReader(header, cells, faults);
    checkPackage(row, target);
    const change = readChange(row, target.source_type);
    row.refuseExtraCells();
    if (!change || row.errors.length > 0) {
      parsed.errorRows.push({ row_number, cells: cells.map(toStorableText), errors: row.errors });
    } else {
      parsed.changes.push({ row_number, change, cells });
    }
  }
  return parsed;
}

/** As in lists that were pasted one under another. */
const repeatsHeader = ({ cells }: GridRow, header: Header): boolean =>
  header.cells.every((name, column) => name === (cells[column] ?? ''));

/** An address cell may show a name and link to the account. A shown address wins: editing it leaves the old link. */
function followLinks(row: GridRow, header: Header): GridRow {
  if (!row.links) return row;
  const followed = { ...row, cells: [...row.cells], faults: { ...row.faults } };
  for (const column of header.columns.get('account_url') ?? []) {
    const link = row.links[column];
    if (!link || !parsePlatformUrl(link) || parsePlatformUrl(addressIn(row.cells[column] ?? ''))) continue;
    followed.cells[column] = link;
    Reflect.deleteProperty(followed.faults, column);
  }
  return followed;
}

function checkPackage(row: RowReader, { package_id, package_name, is_name_shared }: ImportTarget): void {
  const values = row.values('package');
  const hasId = values.some((value) => value.trim() === package_id);
  for (const value of values) {
    if (value.trim() === package_id) continue;
    if (value.trim() !== package_name) {
      row.refuse('package', value, 'OTHER_PACKAGE');
    } else if (is_name_shared && !hasId) {
      row.refuse('package', value, 'AMBIGUOUS_PACKAGE');
    }
  }
}

function readChange(row: RowReader, sourceType: SourceType): Change | undefined {
  const schedule_period = row.choice('schedule_period', PERIOD);
  if (schedule_period === DELETING_PERIOD) {
    const source_id = row.text('source_id', MAX_CHARACTERS.id)?.trim();
    return source_id === undefined ? undefined : { action: 'delete', source_id };
  }
  const platform = row.choice('platform', PLATFORM);
  const subject = sourceType === 'query' ? readQuery(row) : readAccount(row, platform);
  const priority = row.choice('priority', PRIORITY);
  const category_l1 = row.text('category_l1', MAX_CHARACTERS.name)?.trim();
  const category_l2 = row.text('category_l2', MAX_CHARACTERS.name)?.trim();
  const category_l3 = row.text('category_l3', MAX_CHARACTERS.name)?.trim();
  if (schedule_period === undefined || !platform || !subject || !priority) return undefined;
  if (!category_l1 || !category_l2 || !category_l3) return undefined;
  const settings = { platform, priority, schedule_period, category_l1, category_l2, category_l3 };
  return { action: 'add', source: Object.assign(subject, settings) };
}

type KeyedSubject = SourceSubject & { source_key: string };

function readQuery(row: RowReader): KeyedSubject | undefined {
  const query_text = row.text('query_text', MAX_CHARACTERS.query);
  const origin = row.choice('origin', ORIGIN);
  if (!query_text) return undefined;
  const source_key = queryKeyOf(query_text);
  if (Buffer.byteLength(source_key) > MAX_KEY_BYTES) {
    return row.refuse('query_text', query_text, 'TOO_LONG');
  }
  return origin && { query_text, origin, source_key };
}

function readAccount(row: RowReader, platform: Platform | undefined): KeyedSubject | undefined {
  const pasted = row.text('account_url', MAX_CHARACTERS.url);
  const account_name = row.text('account_name', MAX_CHARACTERS.name)?.trim();
  if (!pasted || !platform) return undefined;
  const account_url = addressIn(pasted);
  const { key, refusal } = newAccountKeyOf(account_url, platform);
  if (refusal) return row.refuse('account_url', pasted, refusal.code);
  return account_name ? { account_url, account_name, source_key: key } : undefined;
}

export interface PlannedRow extends Omit<ChangeRow, 'cells'> {
  outcome: 'valid' | 'duplicate';
  /** The source that the row deletes or repeats. */
  source_id?: string;
  /** The earlier row of the file that it repeats. */
  duplicate_of_row?: number;
}

/** Marks the rows that would change nothing. Deletions apply first, and of equal rows the first wins. */
export function planChanges(rows: Omit<ChangeRow, 'cells'>[], existing: ExistingSource[]): PlannedRow[] {
  const deleted = new Set<string>();
  for (const { change } of rows) if (change.action === 'delete') deleted.add(change.source_id);
  const deletable = new Set<string>();
  /** By the id of a source, or by the number of a row. */
  const takenBy = new Map<string, string | number>();
  for (const source of existing) {
    if (deleted.has(source.source_id)) deletable.add(source.source_id);
    else takenBy.set(identityOf(source), source.source_id);
  }

  return rows.map(({ row_number, change }): PlannedRow => {
    if (change.action === 'delete') {
      const { source_id } = change;
      return { row_number, change, outcome: deletable.delete(source_id) ? 'valid' : 'duplicate', source_id };
    }
    const identity = identityOf(change.source);
    const holder = takenBy.get(identity);
    if (typeof holder === 'string') return { row_number, change, outcome: 'duplicate', source_id: holder };
    if (holder !== undefined) return { row_number, change, outcome: 'duplicate', duplicate_of_row: holder };
    takenBy.set(identity, row_number);
    return { row_number, change, outcome: 'valid' };
  });
}

export function countRows(planned: PlannedRow[], error_rows: number): ImportCounts & Pick<ValidCounts, 'delete_rows'> {
  const valid_rows = planned.filter((row) => row.outcome === 'valid').length;
  return {
    total_rows: planned.length + error_rows,
    valid_rows,
    duplicate_rows: planned.length - valid_rows,
    error_rows,
    delete_rows: planned.filter((row) => row.outcome === 'valid' && row.change.action === 'delete').length,
  };
}
