import type { SourceChangeKind } from '../../core/contracts/versions.ts';
import { SOURCE_TYPES, type PolicyStatus, type SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { SourceIdentity } from '../fields.ts';
import { readAllSources } from '../sources/read-sources.ts';

/** The fields that the latest published version holds for the row `s` of `source`; null if it lacks the source. */
export const RECORDED_FIELDS = sql`(
  SELECT fields FROM version_source WHERE package_id = s.package_id AND source_id = s.source_id
  ORDER BY version_number DESC LIMIT 1
)`;

/** A source with the identity that it would have after a publish. */
export interface ScannedSource extends SourceIdentity {
  source_id: string;
  source_type: SourceType;
  is_deleted: boolean;
  change: SourceChangeKind | null;
  /** The published version holds it as it is now, or lacks it if it is deleted. */
  is_recorded: boolean;
  /** These are of its schedule, and null if it has none in this package. */
  status: PolicyStatus | null;
  priority: string | null;
  schedule_period: number | null;
  rule_version: string | null;
  enabled: boolean | null;
}

/** All that a package has ever had, with what it takes to check and to plan a publish. */
export async function scanSources(db: Queryable, package_id: string): Promise<ScannedSource[]> {
  const select = sql`
    SELECT s.source_id, s.source_type, s.deleted_at IS NOT NULL AS is_deleted, draft_change(s) AS change,
      coalesce(s.draft_changes ->> 'platform', s.platform) AS platform,
      coalesce(s.draft_source_key, s.source_key) AS source_key,
      CASE WHEN s.deleted_at IS NOT NULL THEN ${RECORDED_FIELDS} IS NULL
        ELSE s.status <> 'draft' AND ${RECORDED_FIELDS} IS NOT DISTINCT FROM versioned_fields(s) END AS is_recorded,
      p.status, p.priority, p.schedule_period, p.rule_version, p.enabled
    FROM source s
    -- The LIMIT keeps this a look-up by key, whatever the planner believes of the table's size.
    LEFT JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = s.source_id LIMIT 1) p
      ON p.package_id = s.package_id`;
  const lists: ScannedSource[][] = [];
  for (const source_type of SOURCE_TYPES) lists.push(await readAllSources(db, { package_id, source_type }, select));
  return lists.flat();
}

export const staysAfterPublish = (source: ScannedSource): boolean => !source.is_deleted && source.change !== 'removed';

/** What a version holds that is published past the draft, and the sources deleted since the version before. */
export async function scanSourcesInForce(db: Queryable, package_id: string) {
  const select = sql`
    SELECT s.source_id, s.status,
      CASE WHEN s.deleted_at IS NULL THEN false ELSE ${RECORDED_FIELDS} IS NOT NULL END AS has_left
    FROM source s`;
  const read = (source_type: SourceType) =>
    readAllSources<{ source_id: string; status: string; has_left: boolean }>(db, { package_id, source_type }, select);
  const [queries, accounts] = [await read('query'), await read('account')];
  const countOf = (list: typeof queries) => list.filter(({ status }) => status === 'published').length;
  const sources = [...queries, ...accounts];
  return {
    counts: { query_count: countOf(queries), account_count: countOf(accounts) },
    presentIds: sources.flatMap(({ source_id, status }) => (status === 'deleted' ? [] : source_id)),
    leftIds: sources.flatMap(({ source_id, has_left }) => (has_left ? source_id : [])),
  };
}
