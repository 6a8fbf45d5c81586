import { groupBy, sumOf } from '../../core/collections.ts';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { PeriodDistribution, Source, SourceState } from '../../core/contracts/sources.ts';
import { AppError } from '../../core/errors.ts';
import { rate } from '../../core/report/funnel.ts';
import { SCHEDULE_PERIODS, type SchedulePeriod, type SourceType } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { allOf, raw, sql, type Sql } from '../../infra/postgres/sql.ts';
import type { SourceIdentity } from '../fields.ts';
import { requirePackage } from '../packages/read-packages.ts';
import { sourceState } from './source-state.ts';

export const SOURCE_TABLES = {
  query: { table: raw('crawl_query'), id: raw('query_id'), idPrefix: 'qry' },
  account: { table: raw('subscription_account'), id: raw('account_id'), idPrefix: 'acc' },
};

const COLUMNS_OF_TYPE: Record<SourceType, Sql> = {
  query: sql`'query' AS source_type, query_text, origin`,
  account: sql`
    'account' AS source_type, account_url, substr(s.source_key, length(s.platform) + 2) AS handle,
    coalesce(
      (SELECT name FROM reported_account_name WHERE account_id = s.account_id AND entered_name = s.account_name),
      s.account_name
    ) AS account_name
  `,
};

/** The Queries or the accounts of one package. */
export interface SourceList<Type extends SourceType = SourceType> {
  package_id: string;
  source_type: Type;
}

export interface SourceKey {
  source_type: SourceType;
  source_id: string;
}

export type ExistingSource = SourceIdentity & { source_id: string };

interface Selection {
  package_id?: string;
  after?: string | null;
  ids?: string[];
  limit?: number;
  /** Selects the deleted sources instead of the others. */
  deleted?: boolean;
}

/** The rows that have these keys. The LIMIT keeps it a look-up for each, where the planner would read a package's whole index. */
const rowsByKey = (table: Sql, key: Sql, ids: string[]) => sql`(
  SELECT found.* FROM unnest(${[...new Set(ids)]}::text[]) AS wanted (id)
  CROSS JOIN LATERAL (SELECT * FROM ${table} WHERE ${key} = wanted.id LIMIT 1) found
)`;

/** In the order of creation. Draft sources are included. */
function selectSources<Type extends SourceType>(
  db: Queryable,
  sourceType: Type,
  { package_id, after, ids, limit, deleted }: Selection,
): Promise<Extract<Source, { source_type: Type }>[]> {
  const { table, id } = SOURCE_TABLES[sourceType];
  const filter = allOf(
    deleted ? sql`s.deleted_at IS NOT NULL` : sql`s.deleted_at IS NULL`,
    package_id !== undefined && sql`s.package_id = ${package_id}`,
    after && sql`s.${id} > ${after}`,
  );
  return db.query(sql`
    SELECT ${COLUMNS_OF_TYPE[sourceType]}, s.${id} AS source_id, s.${id}, s.package_id, s.platform,
      s.category_l1, s.category_l2, s.category_l3, s.created_at,
      p.priority, p.schedule_period, p.status, p.next_run_at, p.consecutive_low_yield_runs,
      p.is_period_locked, p.paused_reason,
      s.copied_from_source_id, s.replaces_source_id, s.draft_changes, s.draft_removal
    FROM ${ids ? rowsByKey(table, id, ids) : table} s
    CROSS JOIN LATERAL (SELECT * FROM schedule_policy WHERE source_id = s.${id} LIMIT 1) p
    WHERE ${filter}
    ORDER BY s.${id}
    LIMIT ${limit ?? null}
  `);
}

export async function listSources<Type extends SourceType>(
  db: Queryable,
  { package_id, source_type }: SourceList<Type>,
  { page_size, page_token }: PageRequest,
): Promise<Page<Extract<Source, { source_type: Type }>>> {
  await requirePackage(db, package_id);
  const after = readPageToken(page_token, idText);
  const rows = await selectSources(db, source_type, { package_id, after, limit: page_size + 1 });
  return toPage(rows, page_size, (row) => row.source_id);
}

export const getSources = (db: Queryable, list: SourceList, ids: string[]): Promise<Source[]> =>
  selectSources(db, list.source_type, { package_id: list.package_id, ids });

export const sourceNotFound = ({ source_type, source_id }: SourceKey): AppError =>
  new AppError('not_found', 'SOURCE_NOT_FOUND', `There is no ${source_type} ${source_id}.`);

/** A source that was deleted, alone or with its package, is not found. */
export async function findSource(db: Queryable, key: SourceKey): Promise<Source> {
  const [source] = await selectSources(db, key.source_type, { ids: [key.source_id] });
  if (!source || source.status === 'deleted') throw sourceNotFound(key);
  return source;
}

/** In the order of the keys, without those that were deleted meanwhile. With `deleted`, the keys name deleted ones. */
export async function describeSources(
  db: Queryable,
  keys: SourceKey[],
  now: Date,
  deleted: boolean,
): Promise<(Source & SourceState)[]> {
  const idsOf = (some: SourceKey[]) => some.map((key) => key.source_id);
  const sources = new Map<string, Source>();
  for (const [sourceType, ofType] of groupBy(keys, (key) => key.source_type)) {
    for (const source of await selectSources(db, sourceType, { ids: idsOf(ofType), deleted })) {
      sources.set(source.source_id, source);
    }
  }
  // A source that is due counts as waiting, although its task's row is only made when a worker takes it.
  const rows = await db.query<SourceState & { source_id: string }>(sql`
    SELECT policy.source_id, package.name AS package_name, package.is_sample, policy.enabled AS is_enabled,
      ${sourceState(now)} AS state, policy.consecutive_failed_tasks,
      CASE WHEN policy.consecutive_failed_tasks > 0 THEN (
        SELECT error_code FROM task WHERE source_id = policy.source_id AND status = 'failed'
        ORDER BY scheduled_at DESC LIMIT 1
      ) END AS last_error_code,
      CASE WHEN policy.consecutive_failed_tasks > 0 THEN (
        SELECT closed_at FROM task WHERE source_id = policy.source_id AND status = 'failed'
        ORDER BY scheduled_at DESC LIMIT 1
      ) END AS last_failed_at,
      coalesce(
        (SELECT status FROM task WHERE task_id = policy.open_task_id),
        CASE WHEN policy.enabled AND policy.status IN ('pending', 'active') AND policy.leasable_at <= ${now}
          THEN 'waiting' END
      ) AS task_status,
      policy.enabled AND policy.status IN ('pending', 'active') AND NOT package.is_sample
        AND (policy.platform, policy.source_type) NOT IN (SELECT platform, source_type FROM served_kinds(${now}))
        AS is_unserved
    FROM ${rowsByKey(raw('schedule_policy'), raw('source_id'), idsOf(keys))} policy
    CROSS JOIN LATERAL (SELECT * FROM strategy_package WHERE package_id = policy.package_id LIMIT 1) package
  `);
  const states = new Map(rows.map((state) => [state.source_id, state]));
  return keys.flatMap(({ source_id }) => {
    const [source, state] = [sources.get(source_id), states.get(source_id)];
    return source && state ? [{ ...source, ...state }] : [];
  });
}

const SOURCES_PER_READ = 1000;

/** Runs `select`, which reads `source s`, over a whole list in short statements. Deleted sources are included. */
export async function readAllSources<Row extends { source_id: string }>(
  db: Queryable,
  { package_id, source_type }: SourceList,
  select: Sql,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (let count = SOURCES_PER_READ; count === SOURCES_PER_READ;) {
    // As one value, which the drivers read much faster than rows. A LIMIT that the planner cannot see makes it follow
    // the index, where it would otherwise sort the rest of the list for each page.
    const [found] = await db.query<{ page: Row[] | null }>(sql`
      SELECT json_agg(page) AS page FROM (
        ${select}
        WHERE s.package_id = ${package_id} AND s.source_type = ${source_type} AND s.source_id > ${rows.at(-1)?.source_id ?? ''}
        ORDER BY s.source_id
        LIMIT (SELECT ${SOURCES_PER_READ}::int)
      ) page
    `);
    rows.push(...(found?.page ?? []));
    count = found?.page?.length ?? 0;
  }
  return rows;
}

export async function existingSources(db: Queryable, list: SourceList): Promise<ExistingSource[]> {
  const select = sql`SELECT source_id, platform, source_key, deleted_at FROM source s`;
  const sources = await readAllSources<ExistingSource & { deleted_at: string | null }>(db, list, select);
  return sources.filter((source) => source.deleted_at === null);
}

/** Deleted sources are left out. */
export async function sourceIdsOf(db: Queryable, package_id: string, source_type: SourceType): Promise<string[]> {
  const select = sql`SELECT s.source_id, s.deleted_at IS NULL AS is_present FROM source s`;
  const list = await readAllSources<{ source_id: string; is_present: boolean }>(
    db,
    { package_id, source_type },
    select,
  );
  return list.flatMap(({ source_id, is_present }) => (is_present ? source_id : []));
}

export type SourceCounts = Record<`${SourceType}_count`, number>;

const SOURCE_COUNTS = sql`
  count(*) FILTER (WHERE source_type = 'query') AS query_count,
  count(*) FILTER (WHERE source_type = 'account') AS account_count`;

/** A row for each of the packages, with its undeleted sources in a level-1 category. */
export const countSourcesIn = (db: Queryable, packageIds: string[], category: string) =>
  db.query<SourceCounts & { package_id: string }>(sql`
    SELECT listed.package_id, counts.* FROM unnest(${packageIds}::text[]) AS listed (package_id)
    CROSS JOIN LATERAL (
      SELECT coalesce(sum(size) FILTER (WHERE source_type = 'query'), 0) AS query_count,
        coalesce(sum(size) FILTER (WHERE source_type = 'account'), 0) AS account_count
      FROM source_count WHERE package_id = listed.package_id AND category_l1 = ${category}
    ) counts
  `);

export async function periodDistribution(db: Queryable, packageId: string): Promise<PeriodDistribution> {
  await requirePackage(db, packageId);
  const rows = await db.query<SourceCounts & { part: string }>(sql`
    SELECT CASE WHEN status IN ('paused', 'draft') THEN status ELSE schedule_period::text END AS part, ${SOURCE_COUNTS}
    FROM schedule_policy
    WHERE package_id = ${packageId} AND status <> 'deleted'
    GROUP BY 1
  `);
  const countsOf = (part: SchedulePeriod | 'paused' | 'draft') => {
    const { query_count = 0, account_count = 0 } = rows.find((row) => row.part === String(part)) ?? {};
    return { source_count: query_count + account_count, query_count, account_count };
  };
  const draft = countsOf('draft');
  const total = sumOf(rows, (row) => row.query_count + row.account_count) - draft.source_count;
  const shareOf = (part: SchedulePeriod | 'paused') => {
    const counts = countsOf(part);
    return { ...counts, share: rate(counts.source_count, total) };
  };
  return {
    source_count: total,
    periods: SCHEDULE_PERIODS.map((schedule_period) => ({ schedule_period, ...shareOf(schedule_period) })),
    paused: shareOf('paused'),
    draft,
  };
}
