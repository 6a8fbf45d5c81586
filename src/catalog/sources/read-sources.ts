import { idText } from '../../core/contracts/common.ts';
import type { Source } from '../../core/contracts/sources.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/page-token.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';
import { requirePackage } from '../packages/require-package.ts';
import type { SourceIdentity } from './new-source.ts';

const SELECT_SOURCES: Record<SourceType, string> = {
  query: statement('postgres', 'catalog/select-queries'),
  account: statement('postgres', 'catalog/select-accounts'),
};

/** The Queries or the accounts of one package. */
export interface SourceList<Type extends SourceType = SourceType> {
  package_id: string;
  source_type: Type;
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

export const existingSources = (db: Queryable, list: SourceList): Promise<ExistingSource[]> =>
  db.query(
    'SELECT source_id, platform, source_key FROM source WHERE package_id = $1 AND source_type = $2 AND deleted_at IS NULL',
    [list.package_id, list.source_type],
  );

export async function hasSources(db: Queryable, packageId: string): Promise<boolean> {
  const rows = await db.query('SELECT 1 FROM source WHERE package_id = $1 AND deleted_at IS NULL LIMIT 1', [packageId]);
  return rows.length > 0;
}
