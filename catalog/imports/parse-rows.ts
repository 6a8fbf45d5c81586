import { MAX_IMPORT_ROWS } from '../../core/contracts/imports.ts';
import { DELETING_PERIOD } from '../../core/contracts/source-controls.ts';
import { MAX_SOURCE_CHARACTERS } from '../../core/contracts/source-drafts.ts';
import { addressIn, newAccountKeyOf } from '../../core/platforms/account-key.ts';
import { parsePlatformUrl } from '../../core/platforms/index.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import { toStorableText } from '../../core/text.ts';
import type { Platform, SourceType } from '../../core/vocabulary.ts';
import { MAX_KEY_BYTES, type NewSource, type SourceIdentity, type SourceSubject } from '../fields.ts';
import { findHeader, type Header } from './columns.ts';
import type { SourceValues } from './existing.ts';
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

export interface Update {
  action: 'update';
  source_id: string;
  /** Otherwise the row named its source by platform and text. */
  is_by_id: boolean;
  /** Only the fields that change. */
  before: Partial<SourceValues>;
  after: Partial<SourceValues>;
  /** For a new text, address or platform: what the source becomes, and the identity that this was worked out from. */
  identity?: SourceIdentity;
  moves_from?: string;
}

export type Change = { action: 'add'; source: NewSource } | { action: 'delete'; source_id: string } | Update;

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

/** The rows under a header, numbered from `offset` on. */
export function rowsUnder(header: Header, grid: Grid, offset = 0): RowReader[] {
  const rows = grid.filter((row) => row.row_number > header.row_number && !repeatsHeader(row, header));
  if (rows.length === 0) throw malformedList({ code: 'NO_ROWS', line: header.row_number + 1, field: 'file' });
  if (rows.length > MAX_IMPORT_ROWS) throw tooManyRows();
  return rows.map((gridRow) => {
    const { row_number, cells, faults } = followLinks(gridRow, header);
    return new RowReader(header, cells, offset + row_number, faults);
  });
}

/** Everything that can be said about a list without the package's sources. */
export function parseRows(grid: Grid, target: ImportTarget): { changes: ChangeRow[]; errorRows: ErrorRow[] } {
  const changes: ChangeRow[] = [];
  const errorRows: ErrorRow[] = [];
  for (const row of rowsUnder(findHeader(grid, target.source_type), grid)) {
    const { row_number, cells, errors } = row;
    checkPackage(row, target);
    const change = readChange(row, target.source_type);
    row.refuseExtraCells();
    if (change && errors.length === 0) changes.push({ row_number, change, cells });
    else errorRows.push({ row_number, cells: cells.map(toStorableText), errors });
  }
  return { changes, errorRows };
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

export function checkPackage(row: RowReader, { package_id, package_name, is_name_shared }: ImportTarget): void {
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

export function readChange(row: RowReader, sourceType: SourceType): Change | undefined {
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
  const source_key = queryKeyIn(row, query_text);
  return origin && source_key !== undefined ? { query_text, origin, source_key } : undefined;
}

export function queryKeyIn(row: RowReader, text: string): string | undefined {
  const key = queryKeyOf(text);
  return Buffer.byteLength(key) > MAX_KEY_BYTES ? row.refuse('query_text', text, 'TOO_LONG') : key;
}

function readAccount(row: RowReader, platform: Platform | undefined): KeyedSubject | undefined {
  const pasted = row.text('account_url', MAX_CHARACTERS.url);
  const account_name = row.text('account_name', MAX_CHARACTERS.name)?.trim();
  if (!pasted || !platform) return undefined;
  const source_key = accountKeyIn(row, pasted, platform);
  return account_name && source_key ? { account_url: addressIn(pasted), account_name, source_key } : undefined;
}

export function accountKeyIn(row: RowReader, pasted: string, platform: Platform): string | undefined {
  const { key, refusal } = newAccountKeyOf(addressIn(pasted), platform);
  return refusal ? row.refuse('account_url', pasted, refusal.code) : key;
}
