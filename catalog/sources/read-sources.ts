import { idText } from '../../core/contracts/common.ts';
import type { Source, SourceState } from '../../core/contracts/sources.ts';
import { AppError } from '../../core/errors.ts';
import { groupBy } from '../../core/group-by.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { requirePackage } from '../packages/require-package.ts';
import type { SourceIdentity } from './new-source.ts';

const SELECT_SOURCES: Record<SourceType, string> = {
  query: statement('postgres', 'catalog/select-queries'),
  account: statement('postgres', 'catalog/select-accounts'),
};
const SELECT_STATES = statement('postgres', 'catalog/select-source-states');

/** The Queries or the accounts of one package. */
export interface SourceList<Type extends SourceType = SourceType> {
  package_id: string;
  source_type: Type;
}

export interface SourceKey {
  source_type: SourceType;
  source_id: string;
}

export type ExistingSource = SourceIdentity & { source_id: string };

/** Draft sources are listed too; deleted ones are not. */
export async function listSources<Type extends SourceType>(
  db: Queryable,
  { package_id, source_type }: SourceList<Type>,
  { page_size, page_token }: PageRequest,
): Promise<Page<Extract<Source, { source_type: Type }>>> {
  await requirePackage(db, package_id);
  const parameters = [package_id, readPageToken(page_token, idText) ?? '', null, page_size + 1];
  const rows = await db.query<Extract<Source, { source_type: Type }>>(SELECT_SOURCES[source_type], parameters);
  return toPage(rows, page_size, (row) => row.source_id);
}

export const getSources = (db: Queryable, list: SourceList, sourceIds: string[]): Promise<Source[]> =>
  db.query(SELECT_SOURCES[list.source_type], [list.package_id, '', sourceIds, null]);

export const sourceNotFound = ({ source_type, source_id }: SourceKey): AppError =>
  new AppError('not_found', 'SOURCE_NOT_FOUND', `There is no ${source_type} ${source_id}.`);

const selectSources = (db: Queryable, sourceType: SourceType, sourceIds: string[]): Promise<Source[]> =>
  db.query(SELECT_SOURCES[sourceType], [null, '', sourceIds, null]);

/** One that is deleted, alone or with its package, is not found. */
export async function findSource(db: Queryable, key: SourceKey): Promise<Source> {
  const [source] = await selectSources(db, key.source_type, [key.source_id]);
  if (!source || source.status === 'deleted') throw sourceNotFound(key);
  return source;
}

/** In the order of the keys, without those that were deleted meanwhile. */
export async function describeSources(db: Queryable, keys: SourceKey[], now: Date): Promise<(Source & SourceState)[]> {
  const idsOf = (some: SourceKey[]) => some.map((key) => key.source_id);
  const sources = new Map<string, Source>();
  for (const [sourceType, ofType] of groupBy(keys, (key) => key.source_type)) {
    for (const source of await selectSources(db, sourceType, idsOf(ofType))) sources.set(source.source_id, source);
  }
  const rows = await db.query<SourceState & { source_id: string }>(SELECT_STATES, [idsOf(keys), now]);
  const states = new Map(rows.map((state) => [state.source_id, state]));
  return keys.flatMap(({ source_id }) => {
    const [source, state] = [sources.get(source_id), states.get(source_id)];
    return source && state ? [{ ...source, ...state }] : [];
  });
}

export const existingSources = (db: Queryable, list: SourceList): Promise<ExistingSource[]> =>
  db.query(
    'SELECT source_id, platform, source_key FROM source WHERE package_id = $1 AND source_type = $2 AND deleted_at IS NULL',
    [list.package_id, list.source_type],
  );
