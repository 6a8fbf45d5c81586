import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { SourceFields } from '../../core/contracts/source-drafts.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { SourceSettings } from '../fields.ts';
import type { StoredSource } from '../drafts/stored-source.ts';
import type { ExistingSource, SourceList } from '../sources/read-sources.ts';

/** All that a row can say about a source. */
export type SourceValues = SourceFields & SourceSettings;

export interface UpdatableSource
  extends
    ExistingSource,
    Pick<
      StoredSource,
      'status' | 'fields' | 'draft_changes' | 'draft_source_key' | 'draft_removal' | 'priority' | 'schedule_period'
    > {
  /** As lists and exports name it: an account goes by the name that its last report gave. */
  label: string;
  is_completed: boolean;
}

export const isUpdatable = (source: ExistingSource): source is UpdatableSource => 'fields' in source;

/** With its pending edits. */
export const valuesOf = ({ fields, draft_changes, priority, schedule_period }: UpdatableSource): SourceValues => ({
  ...fields,
  ...draft_changes,
  priority,
  schedule_period,
});

const IDENTITY = sql`s.source_id, s.platform, s.source_key FROM source s`;
const EVERYTHING = sql`
  s.source_id, s.platform, s.source_key, s.status, versioned_fields(s) AS fields, s.draft_changes, s.draft_source_key,
  s.draft_removal, s.label, p.priority, p.schedule_period, p.status = 'completed' AS is_completed
  FROM source s
  -- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
  CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = s.source_id LIMIT 1) p
`;

/** A list's sources, as JSON arrays. Text crosses to another thread much faster than objects do. */
export async function readExistingPages(db: Queryable, list: SourceList, toUpdate: boolean): Promise<string[]> {
  const pageSize = toUpdate ? 2000 : 10_000;
  const pages: string[] = [];
  for (let after = ''; ;) {
    const [page] = await db.query<{ last_id: string; sources: string; size: number }>(sql`
      SELECT max(source_id) AS last_id, json_agg(page)::text AS sources, count(*)::int AS size
      FROM (
        SELECT ${toUpdate ? EVERYTHING : IDENTITY}
        WHERE s.package_id = ${list.package_id} AND s.source_type = ${list.source_type} AND s.deleted_at IS NULL
          AND s.source_id > ${after}
        ORDER BY s.source_id
        LIMIT ${pageSize}
      ) AS page
      HAVING count(*) > 0
    `);
    if (page) pages.push(page.sources);
    if (!page || page.size < pageSize) return pages;
    after = page.last_id;
  }
}

export async function parseExisting(pages: string[]): Promise<ExistingSource[]> {
  const sources: ExistingSource[] = [];
  for (const page of pages) {
    sources.push(...(JSON.parse(page) as ExistingSource[]));
    await yieldToEventLoop();
  }
  return sources;
}
