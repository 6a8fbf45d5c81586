import { hash } from 'node:crypto';
import { spanOf } from '../../core/calendar.ts';
import { sumOf } from '../../core/collections.ts';
import {
  SOURCE_STATES,
  type SourceFilter,
  type SourceStateName,
  type StateCounts,
} from '../../core/contracts/sources.ts';
import { AppError } from '../../core/errors.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import { SOURCE_TYPES, type SourceType } from '../../core/vocabulary.ts';
import { anyCasePattern, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, raw, sql, type Sql } from '../../infra/postgres/sql.ts';
import { requirePackage } from '../packages/read-packages.ts';
import { SOURCE_TABLES } from './read-sources.ts';
import { sourceState } from './source-state.ts';

export interface SourceRef {
  source_id: string;
  source_type: SourceType;
  package_id: string;
}

interface MatchOptions {
  now: Date;
  /** The source, of either type, after which to start. */
  after?: string | null;
  limit?: number;
  among?: string[] | undefined;
  /** Matches the deleted sources instead of the others. Those of a deleted package never match. */
  deleted?: boolean | undefined;
}

/** The part of an id that sorts by creation. */
const sortKeyOf = (sourceId: string): string => sourceId.slice(sourceId.indexOf('_') + 1);

export const byCreation = (a: Pick<SourceRef, 'source_id'>, b: Pick<SourceRef, 'source_id'>): number => {
  const [first, second] = [sortKeyOf(a.source_id), sortKeyOf(b.source_id)];
  return first < second ? -1 : Number(first > second);
};

const IS_PRESENT = sql`source.deleted_at IS NULL AND policy.status <> 'deleted'`;
const IS_DELETED = sql`
  source.deleted_at IS NOT NULL
  AND source.package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)`;

// The LIMIT keeps this a look-up by key, also after an import that the planner knows nothing of.
const SOURCES_WITH_POLICY = sql`
  source CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = source.source_id LIMIT 1) policy`;

/** Oldest first; drafts match too, deleted sources do not. */
export async function matchSources(
  db: Queryable,
  filter: SourceFilter,
  { now, after, limit, among, deleted }: MatchOptions,
): Promise<SourceRef[]> {
  if (filter.package_id) await requirePackage(db, filter.package_id);
  const conditions = allOf(
    deleted ? IS_DELETED : IS_PRESENT,
    among && sql`source.source_id = ANY (${among}::text[])`,
    passes(filter, now),
  );
  let matches: SourceRef[] = [];
  for (const type of filter.source_type ? [filter.source_type] : SOURCE_TYPES) {
    const afterId = after ? `${SOURCE_TABLES[type].idPrefix}_${sortKeyOf(after)}` : '';
    const rows = await db.query<SourceRef>(sql`
      SELECT source.source_id, source.source_type, source.package_id
      FROM ${SOURCES_WITH_POLICY}
      WHERE source.source_type = ${type} AND source.source_id > ${afterId} AND ${conditions}
      ORDER BY source.source_id
      LIMIT ${limit ?? null}
    `);
    matches = matches.concat(rows);
  }
  return matches.sort(byCreation).slice(0, limit);
}

/** One statement, so the counts add up while tasks start and end. */
export async function countByState(db: Queryable, filter: SourceFilter, now: Date): Promise<StateCounts> {
  if (filter.package_id) await requirePackage(db, filter.package_id);
  const rows = await db.query<{ state: SourceStateName; source_count: number }>(sql`
    SELECT ${sourceState(now)} AS state, count(*) AS source_count
    FROM ${SOURCES_WITH_POLICY}
    WHERE ((${IS_PRESENT}) OR (${IS_DELETED})) AND ${passes(filter, now)}
    GROUP BY 1
  `);
  const counts = SOURCE_STATES.map((state) => [state, rows.find((row) => row.state === state)?.source_count ?? 0]);
  const { deleted, ...by_state } = Object.fromEntries(counts) as Record<SourceStateName, number>;
  return { source_count: sumOf(rows, (row) => row.source_count) - deleted, by_state, deleted_count: deleted };
}

/** What a filter means, for lists, counts and bulk changes alike. */
function passes(filter: SourceFilter, now: Date): Sql {
  const [start, end] = spanOf(filter);
  const equals = (column: string, value: unknown) => value !== undefined && sql`${raw(column)} = ${value}`;
  return allOf(
    equals('source.package_id', filter.package_id),
    equals('source.source_type', filter.source_type),
    filter.keyword && hasKeyword(filter.keyword),
    equals('source.platform', filter.platform),
    equals('source.category_l1', filter.category_l1),
    equals('source.category_l2', filter.category_l2),
    equals('source.category_l3', filter.category_l3),
    start && sql`source.created_at >= ${start}`,
    end && sql`source.created_at < ${end}`,
    equals('policy.status', filter.status),
    filter.state && sql`${sourceState(now)} = ${filter.state}`,
    equals('policy.priority', filter.priority),
    equals('policy.schedule_period', filter.schedule_period),
  );
}

function hasKeyword(keyword: string): Sql {
  const pattern = anyCasePattern(keyword);
  return sql`
    source.source_id = ${keyword} OR source.label ~ ${pattern} OR source.account_url ~ ${pattern}
    OR (source.source_type = 'query' AND strpos(source.source_key, nullif(${queryKeyOf(keyword)}::text, '')) > 0)
  `;
}

/** Tells whether a confirmed bulk action still covers what its dry run showed. The items' order does not matter. */
export const fingerprintOf = (items: string[]): string => hash('sha256', items.toSorted().join('\n'), 'base64url');

/** A caller that sends no fingerprint takes the selection as it is. */
export function refuseIfSelectionChanged(items: string[], shown: string | undefined): void {
  if (shown === undefined || shown === fingerprintOf(items)) return;
  const message = 'This would now change other sources than the dry run did. Nothing was changed. Try it again.';
  throw new AppError('conflict', 'SELECTION_CHANGED', message);
}
