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

/** The ids that a filter by yield lets through. Only the warehouse can tell them. */
export type Admitted = { only: string[] } | { except: string[] };

// A list's ids are kept from poll to poll, and so is their set.
const setsOfIds = new WeakMap<string[], Set<string>>();

export function admits(admitted: Admitted = { except: [] }): (id: string) => boolean {
  const isOnly = 'only' in admitted;
  const listed = isOnly ? admitted.only : admitted.except;
  const ids = setsOfIds.get(listed) ?? new Set(listed);
  setsOfIds.set(listed, ids);
  return (id) => ids.has(id) === isOnly;
}

export interface MatchOptions {
  now: Date;
  /** The source, of either type, after which to start. */
  after?: string | null;
  limit?: number;
  newestFirst?: boolean;
  admitted?: Admitted | undefined;
  among?: string[] | undefined;
  /** Matches the deleted sources instead of the others. Those of a deleted package never match. */
  deleted?: boolean | undefined;
}

/** The part of an id that sorts by creation. */
const sortKeyOf = (sourceId: string): string => sourceId.slice(sourceId.indexOf('_') + 1);

export const byCreation = (a: Pick<SourceRef, 'source_id'>, b: Pick<SourceRef, 'source_id'>): number => {
  // Ids of one type compare as they are, which spares a sorted page two new strings for each tie.
  const isAlike = a.source_id[0] === b.source_id[0];
  const first = isAlike ? a.source_id : sortKeyOf(a.source_id);
  const second = isAlike ? b.source_id : sortKeyOf(b.source_id);
  return first < second ? -1 : Number(first > second);
};

const IS_PRESENT = sql`policy.status <> 'deleted'`;
const IS_DELETED = sql`
  policy.status = 'deleted' AND policy.package_id IN (SELECT package_id FROM strategy_package WHERE deleted_at IS NULL)`;

// The LIMIT keeps this a look-up by key, also after an import that the planner knows nothing of.
const SOURCES_WITH_POLICY = sql`
  source CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = source.source_id LIMIT 1) policy`;

/** Oldest first; drafts match too, deleted sources do not. */
export async function matchSources(
  db: Queryable,
  filter: SourceFilter,
  { now, after, limit, newestFirst, admitted, among, deleted }: MatchOptions,
): Promise<SourceRef[]> {
  if (filter.package_id) await requirePackage(db, filter.package_id);
  const { from, lead, passes } = selectionOf(filter, { now, admitted, among }, !among && !deleted);
  let matches: SourceRef[] = [];
  for (const type of filter.source_type ? [filter.source_type] : SOURCE_TYPES) {
    const prefix = `${SOURCE_TABLES[type].idPrefix}_`;
    const afterId = after && prefix + sortKeyOf(after);
    const conditions = allOf(
      sql`${lead}.source_type = ${type}`,
      // The ids of one type stand together in the index, so the other type's need not be read.
      !among && sql`${lead}.source_id BETWEEN ${prefix} AND ${`${prefix}~`}`,
      afterId && sql`${lead}.source_id ${raw(newestFirst ? '<' : '>')} ${afterId}`,
      deleted ? IS_DELETED : IS_PRESENT,
      passes,
    );
    const rows = await db.query<SourceRef>(sql`
      SELECT policy.source_id, policy.source_type, policy.package_id
      FROM ${from}
      WHERE ${conditions}
      ORDER BY ${lead}.source_id ${raw(newestFirst ? 'DESC' : 'ASC')}
      LIMIT ${limit ?? null}
    `);
    matches = matches.concat(rows);
  }
  return matches.sort((a, b) => (newestFirst ? byCreation(b, a) : byCreation(a, b))).slice(0, limit);
}

/** One statement, so the counts add up while tasks start and end. */
export async function countByState(
  db: Queryable,
  filter: SourceFilter,
  options: Pick<MatchOptions, 'now' | 'admitted' | 'among'>,
): Promise<StateCounts> {
  if (filter.package_id) await requirePackage(db, filter.package_id);
  const { from, passes } = selectionOf(filter, options, false);
  const rows = await db.query<{ state: SourceStateName; source_count: number }>(sql`
    SELECT ${sourceState(options.now)} AS state, count(*) AS source_count
    FROM ${from}
    WHERE ((${IS_PRESENT}) OR (${IS_DELETED})) AND ${passes}
    GROUP BY 1
  `);
  const counts = SOURCE_STATES.map((state) => [state, rows.find((row) => row.state === state)?.source_count ?? 0]);
  const { deleted, ...by_state } = Object.fromEntries(counts) as Record<SourceStateName, number>;
  return { source_count: sumOf(rows, (row) => row.source_count) - deleted, by_state, deleted_count: deleted };
}

/**
 * What a filter means, for lists, counts and bulk changes alike. Most filters need only the schedules, which saves a
 * look-up for each source. `lead` is the table that is read first.
 */
function selectionOf(filter: SourceFilter, { now, admitted, among }: MatchOptions, isReadInOrder: boolean) {
  const [start, end] = spanOf(filter);
  const equals = (column: string, value: unknown) => value !== undefined && sql`${raw(column)} = ${value}`;
  const ofSource = [
    filter.keyword && hasKeyword(filter.keyword),
    equals('source.category_l1', filter.category_l1),
    equals('source.category_l2', filter.category_l2),
    equals('source.category_l3', filter.category_l3),
    start && sql`source.created_at >= ${start}`,
    end && sql`source.created_at < ${end}`,
  ];
  const ofPolicy = [
    equals('policy.status', filter.status),
    filter.state && sql`${sourceState(now)} = ${filter.state}`,
    equals('policy.priority', filter.priority),
    equals('policy.schedule_period', filter.schedule_period),
  ];
  // Only the sources' own tables have a package's ids in order.
  const walksPackage = isReadInOrder && filter.package_id !== undefined && !ofPolicy.some(Boolean);
  const lead = walksPackage || ofSource.some(Boolean) ? 'source' : 'policy';
  const id = raw(`${lead}.source_id`);
  const passes = allOf(
    ...ofSource,
    equals(`${lead}.package_id`, filter.package_id),
    equals(`${lead}.source_type`, filter.source_type),
    equals(`${lead}.platform`, filter.platform),
    among && sql`${id} = ANY (${among}::text[])`,
    admitted && 'only' in admitted && sql`${id} = ANY (${admitted.only}::text[])`,
    admitted && 'except' in admitted && sql`${id} <> ALL (${admitted.except}::text[])`,
    ...ofPolicy,
  );
  return { from: lead === 'source' ? SOURCES_WITH_POLICY : sql`schedule_policy policy`, lead: raw(lead), passes };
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
