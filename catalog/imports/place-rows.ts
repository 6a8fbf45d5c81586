// Which list each row of a workbook belongs to.
import { groupBy } from '../../core/collections.ts';
import { MAX_IMPORT_PACKAGES } from '../../core/contracts/imports.ts';
import { AppError } from '../../core/errors.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import type { PackageStatus, SourceType } from '../../core/vocabulary.ts';
import type { RowReader } from './row-reader.ts';

export interface KnownPackage {
  package_id: string;
  name: string;
  draft_name: string | null;
  status: PackageStatus;
}

export interface ImportedPackage {
  /** Null for a package that the commit is going to make. */
  package_id: string | null;
  name: string;
  /** What a new package is made from. */
  creation?: { owner: string; description: string };
}

export type ImportedList = ImportedPackage & { source_type: SourceType };

const PACKAGE_ID = /^pkg_[\da-f]{32}$/;
const MAX_PACKAGE_CHARACTERS = { name: 200, owner: 200, description: 5000 };
const DETAILS = ['owner', 'description'] as const;

/** Gives each row's list. A row without one has an error that says why. */
export function placeRows(rows: RowReader[], known: KnownPackage[], mayCreate: boolean): Map<RowReader, ImportedList> {
  const packageOf = packageFinder(known, mayCreate);
  const rowsByPackage = groupBy(rows, packageOf);
  rowsByPackage.delete(undefined);
  if (rowsByPackage.size > MAX_IMPORT_PACKAGES) {
    throw new AppError(
      'too_large',
      'TOO_MANY_PACKAGES',
      `A file names at most ${MAX_IMPORT_PACKAGES} packages. Split it.`,
    );
  }
  const lists = new Map<RowReader, ImportedList>();
  for (const [pack, ofPackage] of rowsByPackage) {
    if (!pack) continue;
    if (pack.package_id === null) pack.creation = readCreation(ofPackage);
    for (const [source_type, ofList] of groupBy(ofPackage, sourceTypeOf)) {
      const list = { ...pack, source_type };
      for (const row of ofList) lists.set(row, list);
    }
  }
  return lists;
}

/**
 * A name that no package has exactly is compared as Queries are, and then with the names in drafts. So neither a stray
 * capital nor a renaming that is not yet published makes a second package.
 */
function packageFinder(known: KnownPackage[], mayCreate: boolean) {
  const byId = new Map(known.map((pack) => [pack.package_id, pack]));
  const byName = groupBy(known, (pack) => pack.name);
  const byKey = groupBy(known, (pack) => queryKeyOf(pack.name));
  const byDraftKey = groupBy(known, (pack) => pack.draft_name && queryKeyOf(pack.draft_name));
  const named = (name: string) => byName.get(name) ?? byKey.get(queryKeyOf(name)) ?? byDraftKey.get(queryKeyOf(name));
  const met = new Map<string, ImportedPackage>();
  function meet(key: string, pack: ImportedPackage) {
    if (!met.has(key)) met.set(key, pack);
    return met.get(key);
  }

  return (row: RowReader): ImportedPackage | undefined => {
    // A file may have a column of ids beside one of names.
    const id = row.values('package').find((cell) => PACKAGE_ID.test(cell.trim()));
    const cell = id ?? row.text('package', MAX_PACKAGE_CHARACTERS.name);
    if (cell === undefined) return undefined;
    const name = cell.trim();
    const [pack, namesake] = id ? [byId.get(name)] : (named(name) ?? []);
    if (namesake) return row.refuse('package', cell, 'AMBIGUOUS_PACKAGE');
    if (!pack) {
      if (id || !mayCreate) return row.refuse('package', cell, 'UNKNOWN_PACKAGE');
      return meet(`new ${queryKeyOf(name)}`, { package_id: null, name });
    }
    const isOwn = (value: string) =>
      [pack.name, pack.draft_name].some((own) => own && queryKeyOf(own) === queryKeyOf(value));
    const other = row.values('package').find((value) => value !== cell && !isOwn(value));
    if (id && other) return row.refuse('package', other, 'CONFLICTING_COLUMNS');
    if (pack.status === 'completed') row.refuse('package', cell, 'PACKAGE_COMPLETED');
    return meet(pack.package_id, { package_id: pack.package_id, name: pack.name });
  };
}

/** Any row of a new package may give its owner and its description, and those that do must agree. */
function readCreation(rows: RowReader[]): NonNullable<ImportedPackage['creation']> {
  const creation = { owner: '', description: '' };
  for (const detail of DETAILS) {
    const field = `package_${detail}` as const;
    const giving = rows.filter((row) => row.values(field).length > 0);
    if (giving.length === 0) rows[0]?.refuse(field, '', 'REQUIRED');
    for (const row of giving) {
      const value = row.text(field, MAX_PACKAGE_CHARACTERS[detail])?.trim();
      if (value === undefined) continue;
      if (value.length > MAX_PACKAGE_CHARACTERS[detail]) row.refuse(field, value, 'TOO_LONG');
      creation[detail] ||= value;
      if (value !== creation[detail]) row.refuse(field, value, 'CONFLICTING_ROWS');
    }
  }
  return creation;
}

function sourceTypeOf(row: RowReader): SourceType {
  const [[query], [address]] = [row.values('query_text'), row.values('account_url')];
  if (query && address) row.refuse('account_url', address, 'QUERY_AND_ACCOUNT');
  if (query ?? address) return query ? 'query' : 'account';
  const [id] = row.values('source_id');
  if (id) return id.trim().startsWith('acc_') ? 'account' : 'query';
  return row.has('query_text') && row.values('account_name').length === 0 ? 'query' : 'account';
}
