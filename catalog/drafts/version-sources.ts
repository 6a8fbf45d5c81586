import { idText } from '../../core/contracts/common.ts';
import type { VersionKey, VersionSource } from '../../core/contracts/versions.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { getPublishedVersion } from '../packages/versions.ts';
import type { StoredSource } from './stored-source.ts';

const SELECT_VERSION_SOURCES = statement('postgres', 'catalog/select-version-sources');

/** Its fields as they were published. Its schedule is not versioned: that is the last that it had. */
export type PastSource = Pick<
  StoredSource,
  | 'source_id'
  | 'source_type'
  | 'source_key'
  | 'fields'
  | 'priority'
  | 'schedule_period'
  | 'is_period_locked'
  | 'is_paused_by_hand'
>;

export const sourcesOfVersion = (
  db: Queryable,
  version: VersionKey,
  after = '',
  limit: number | null = null,
): Promise<PastSource[]> =>
  db.query(SELECT_VERSION_SOURCES, [version.package_id, version.version_number, after, limit]);

export async function listVersionSources(
  db: Queryable,
  version: VersionKey,
  { page_size, page_token }: PageRequest,
): Promise<Page<VersionSource>> {
  await getPublishedVersion(db, version);
  const rows = await sourcesOfVersion(db, version, readPageToken(page_token, idText) ?? '', page_size + 1);
  const sources = rows.map(({ source_id, source_type, fields }) => ({ source_id, source_type, ...fields }));
  return toPage(sources, page_size, (source) => source.source_id);
}
