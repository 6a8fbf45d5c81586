import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { SourceFields } from '../../core/contracts/source-drafts.ts';
import type { SourceChangeKind, VersionKey, VersionSource } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Priority, SchedulePeriod, SourceType } from '../../core/vocabulary.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql, type Sql } from '../../infra/postgres/sql.ts';
import { changedFields } from '../fields.ts';
import { getPublishedVersion } from '../packages/versions.ts';
import { readAllSources, type SourceList } from '../sources/read-sources.ts';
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

const SOURCES_PER_READ = 500;

/** Reads any number of sources in short statements. */
export async function readStoredSources(db: Queryable, sourceIds: string[]): Promise<StoredSource[]> {
  const sources: StoredSource[] = [];
  for (const ids of chunksOf(sourceIds, SOURCES_PER_READ)) sources.push(...(await getStoredSources(db, ids)));
  return sources;
}

export async function changedSources(db: Queryable, list: SourceList): Promise<StoredSource[]> {
  const select = sql`SELECT s.source_id, draft_change(s) AS change FROM source s`;
  const all = await readAllSources<Pick<StoredSource, 'source_id' | 'change'>>(db, list, select);
  return readStoredSources(
    db,
    all.flatMap(({ source_id, change }) => (change ? source_id : [])),
  );
}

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

/** One list as a published version had it, read in short statements. */
export async function sourcesOfVersion(db: Queryable, list: SourceList, versionNumber: number): Promise<PastSource[]> {
  const select = sql`
    SELECT s.source_id, s.source_type, v.source_key, v.fields, p.priority, p.schedule_period, p.is_period_locked,
      p.ended_paused AS is_paused_by_hand
    FROM source s
    CROSS JOIN LATERAL (
      SELECT source_key, fields FROM version_source
      WHERE package_id = s.package_id AND source_id = s.source_id AND version_number <= ${versionNumber}
      ORDER BY version_number DESC LIMIT 1
    ) v
    -- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
    CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = s.source_id LIMIT 1) p`;
  const recorded = await readAllSources<Omit<PastSource, 'fields'> & { fields: SourceFields | null }>(db, list, select);
  return recorded.filter((source): source is PastSource => source.fields !== null);
}

export async function listVersionSources(
  db: Queryable,
  version: VersionKey,
  { page_size, page_token }: PageRequest,
): Promise<Page<VersionSource>> {
  await getPublishedVersion(db, version);
  const rows = await db.query<Pick<PastSource, 'source_id' | 'source_type' | 'fields'>>(sql`
    SELECT source_id, source_type, fields FROM sources_of_version(${version.package_id}, ${version.version_number})
    WHERE source_id > ${readPageToken(page_token, idText) ?? ''}
    ORDER BY source_id
    LIMIT ${page_size + 1}
  `);
  const sources = rows.map(({ source_id, source_type, fields }) => ({ source_id, source_type, ...fields }));
  return toPage(sources, page_size, (source) => source.source_id);
}
