import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { SourceFields } from '../../core/contracts/source-drafts.ts';
import type { SourceChangeKind, VersionKey, VersionSource } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Priority, SchedulePeriod, SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql, type Sql } from '../../infra/postgres/sql.ts';
import { changedFields } from '../fields.ts';
import { getPublishedVersion } from '../packages/versions.ts';
import type { SourceList } from '../sources/read-sources.ts';
import type { PendingChange } from '../sources/write-sources.ts';

/** A source as the draft sees it: what is in force, and what is pending. */
export interface StoredSource {
  source_id: string;
  source_type: SourceType;
  package_id: string;
  status: 'draft' | 'published';
  source_key: string;
  fields: SourceFields;
  draft_changes: Partial<SourceFields> | null;
  draft_source_key: string | null;
  draft_removal: boolean;
  change: SourceChangeKind | null;
  priority: Priority;
  schedule_period: SchedulePeriod;
  is_period_locked: boolean;
  is_paused_by_hand: boolean;
}

const selectStored = (filter: Sql): Sql => sql`
  SELECT s.source_id, s.source_type, s.package_id, s.status, s.source_key, versioned_fields(s) AS fields,
    s.draft_changes, s.draft_source_key, s.draft_removal, draft_change(s) AS change, p.priority, p.schedule_period,
    p.is_period_locked,
    CASE p.status WHEN 'draft' THEN p.starts_paused ELSE p.status = 'paused' AND p.paused_reason IS NULL END
      AS is_paused_by_hand
  FROM source s JOIN schedule_policy p USING (source_id)
  WHERE s.deleted_at IS NULL AND ${filter}
`;

export async function getStoredSource(db: Queryable, sourceId: string, sourceType?: SourceType): Promise<StoredSource> {
  const [source] = await db.query<StoredSource>(selectStored(sql`s.source_id = ${sourceId}`));
  if (source && (!sourceType || source.source_type === sourceType)) return source;
  throw new AppError('not_found', 'SOURCE_NOT_FOUND', `There is no ${sourceType ?? 'source'} ${sourceId}.`);
}

export const getStoredSources = (db: Queryable, sourceIds: string[]): Promise<StoredSource[]> =>
  db.query(sql`
    SELECT stored.* FROM unnest(${sourceIds}::text[]) AS wanted (id)
    -- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
    CROSS JOIN LATERAL (${selectStored(sql`s.source_id = wanted.id`)} LIMIT 1) stored
  `);

const selectList = ({ package_id, source_type }: SourceList): Sql =>
  selectStored(sql`s.package_id = ${package_id} AND s.source_type = ${source_type}`);

export const storedSources = (db: Queryable, list: SourceList): Promise<StoredSource[]> => db.query(selectList(list));

export const changedSources = (
  db: Queryable,
  list: SourceList,
  kinds: readonly SourceChangeKind[],
): Promise<StoredSource[]> =>
  db.query(sql`${selectList(list)} AND draft_change(s) = ANY (${kinds}) ORDER BY s.source_id`);

/** What has to be pending for a published source to end up with these fields. */
export function pendingEdit(
  { source_id, fields }: Pick<StoredSource, 'source_id' | 'fields'>,
  wanted: SourceFields,
  key: string,
): PendingChange {
  const changes = changedFields(fields, wanted);
  return Object.keys(changes).length > 0 ? { source_id, draft_changes: changes, draft_source_key: key } : { source_id };
}

/** What an operator set on a source, for the one that takes its place. */
export const controlsOf = (source: Pick<StoredSource, 'is_period_locked' | 'is_paused_by_hand'>) => ({
  is_period_locked: source.is_period_locked,
  starts_paused: source.is_paused_by_hand,
});

/** An edit or a restore can give a source a new id. This finds its entry in `sources` by any of its ids. */
export async function relativesAmong(
  db: Queryable,
  { package_id }: SourceList,
  sources: StoredSource[],
): Promise<(sourceId: string) => StoredSource | undefined> {
  const rows = await db.query<{ source_id: string; replaces_source_id: string }>(sql`
    SELECT source_id, replaces_source_id FROM source
    WHERE package_id = ${package_id} AND replaces_source_id IS NOT NULL
  `);
  const replaced = new Map(rows.map((row) => [row.source_id, row.replaces_source_id]));
  function firstOf(sourceId: string): string {
    const earlier = replaced.get(sourceId);
    return earlier ? firstOf(earlier) : sourceId;
  }
  const byFirst = new Map(sources.map((source) => [firstOf(source.source_id), source]));
  return (sourceId) => byFirst.get(firstOf(sourceId));
}

/** A source with its fields as they were published. Schedules are not versioned, so it has its latest one. */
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
  db.query(sql`
    SELECT v.source_id, v.source_type, v.source_key, v.fields, p.priority, p.schedule_period, p.is_period_locked,
      p.ended_paused AS is_paused_by_hand
    FROM sources_of_version(${version.package_id}, ${version.version_number}) v
    JOIN schedule_policy p USING (source_id)
    WHERE v.source_id > ${after}
    ORDER BY v.source_id
    LIMIT ${limit}
  `);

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
