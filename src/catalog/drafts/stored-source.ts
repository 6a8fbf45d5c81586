import type { SourceChanges, SourceFields } from '../../core/contracts/source-drafts.ts';
import { AppError } from '../../core/errors.ts';
import type { Priority, SchedulePeriod, SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../storage/database.ts';

/** A source as the draft sees it: what is in force, and what is pending. */
export interface StoredSource {
  source_id: string;
  source_type: SourceType;
  package_id: string;
  status: 'draft' | 'published';
  source_key: string;
  fields: SourceFields;
  draft_changes: SourceChanges | null;
  draft_source_key: string | null;
  draft_removal: boolean;
  priority: Priority;
  schedule_period: SchedulePeriod;
}

const SELECT = `SELECT s.source_id, s.source_type, s.package_id, s.status, s.source_key, versioned_fields(s) AS fields,
    s.draft_changes, s.draft_source_key, s.draft_removal, p.priority, p.schedule_period
  FROM source s JOIN schedule_policy p USING (source_id) WHERE s.deleted_at IS NULL`;

export async function getStoredSource(db: Queryable, sourceId: string, sourceType?: SourceType): Promise<StoredSource> {
  const [source] = await db.query<StoredSource>(`${SELECT} AND s.source_id = $1`, [sourceId]);
  if (source && (!sourceType || source.source_type === sourceType)) return source;
  throw new AppError('not_found', 'SOURCE_NOT_FOUND', `There is no ${sourceType ?? 'source'} ${sourceId}.`);
}
