import type { SourceFields } from '../../core/contracts/source-drafts.ts';
import type { SourceChangeKind } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Priority, SchedulePeriod, SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import type { SourceList } from '../sources/read-sources.ts';
import type { PendingChange } from '../sources/write-sources.ts';
import { changedFields } from './changed-fields.ts';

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

const SELECT = `SELECT s.source_id, s.source_type, s.package_id, s.status, s.source_key, versioned_fields(s) AS fields,
    s.draft_changes, s.draft_source_key, s.draft_removal, draft_change(s) AS change, p.priority, p.schedule_period,
    p.is_period_locked, p.status = 'paused' AND p.paused_reason IS NULL AS is_paused_by_hand
  FROM source s JOIN schedule_policy p USING (source_id) WHERE s.deleted_at IS NULL`;

export async function getStoredSource(db: Queryable, sourceId: string, sourceType?: SourceType): Promise<StoredSource> {
  const [source] = await db.query<StoredSource>(`${SELECT} AND s.source_id = $1`, [sourceId]);
  if (source && (!sourceType || source.source_type === sourceType)) return source;
  throw new AppError('not_found', 'SOURCE_NOT_FOUND', `There is no ${sourceType ?? 'source'} ${sourceId}.`);
}

const IN_LIST = `${SELECT} AND s.package_id = $1 AND s.source_type = $2`;

export const storedSources = (db: Queryable, { package_id, source_type }: SourceList): Promise<StoredSource[]> =>
  db.query(IN_LIST, [package_id, source_type]);

export const changedSources = (
  db: Queryable,
  { package_id, source_type }: SourceList,
  kinds: readonly SourceChangeKind[],
): Promise<StoredSource[]> =>
  db.query(`${IN_LIST} AND draft_change(s) = ANY ($3) ORDER BY s.source_id`, [package_id, source_type, kinds]);

/** What has to be pending for a published source to end up with these fields. */
export function pendingEdit({ source_id, fields }: StoredSource, wanted: SourceFields, key: string): PendingChange {
  const changes = changedFields(fields, wanted);
  return Object.keys(changes).length > 0 ? { source_id, draft_changes: changes, draft_source_key: key } : { source_id };
}

/** What an operator set on a source, for the one that takes its place. */
export const controlsOf = (source: Pick<StoredSource, 'is_period_locked' | 'is_paused_by_hand'>) => ({
  is_period_locked: source.is_period_locked,
  starts_paused: source.is_paused_by_hand,
});

/** Gives a look-up of the one among `sources` that is the same as another source, but for edits and restores. */
export async function relativesAmong(
  db: Queryable,
  { package_id }: SourceList,
  sources: StoredSource[],
): Promise<(sourceId: string) => StoredSource | undefined> {
  const rows = await db.query<{ source_id: string; replaces_source_id: string }>(
    'SELECT source_id, replaces_source_id FROM source WHERE package_id = $1 AND replaces_source_id IS NOT NULL',
    [package_id],
  );
  const replaced = new Map(rows.map((row) => [row.source_id, row.replaces_source_id]));
  function firstOf(sourceId: string): string {
    const earlier = replaced.get(sourceId);
    return earlier ? firstOf(earlier) : sourceId;
  }
  const byFirst = new Map(sources.map((source) => [firstOf(source.source_id), source]));
  return (sourceId) => byFirst.get(firstOf(sourceId));
}
