// What happened on the days of a chart. It is read from what is stored anyway, and shown to every reader, so nothing
// leaves the audit log but that a thing was paused, resumed, deleted, frozen or held, and when.
import { diffSettings } from '../../catalog/drafts/read-draft.ts';
import { addDays, sealTimeOf, startOfDay, toBusinessTime, type DayRange } from '../../core/calendar.ts';
import { groupBy } from '../../core/collections.ts';
import {
  MAX_EVENTS,
  NAMED_PACKAGES,
  type ChartEvent,
  type Events,
  type EventsQuery,
  type FiguresEvent,
  type PackageEvent,
  type PlatformEvent,
  type PublishEvent,
  type SourcesEvent,
} from '../../core/contracts/events.ts';
import type { PackageSettings } from '../../core/contracts/versions.ts';
import { completeRules } from '../../core/package-rules.ts';
import type { Platform } from '../../core/vocabulary.ts';
import { queryAsJson, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, raw, sql, type Sql } from '../../infra/postgres/sql.ts';
import { resolveDayRange, type ReadContext } from './query.ts';

interface Scope extends DayRange {
  packageIds: string[] | undefined;
  platforms: Platform[] | undefined;
  sourceId: string | undefined;
}

export async function listEvents(context: ReadContext, query: EventsQuery): Promise<Events> {
  const { db, clock } = context;
  const range = resolveDayRange(clock, query);
  const scope = await scopeOf(db, range, query);
  const sorts: ChartEvent[][] = [
    await readPublishes(db, scope),
    await readPackagePauses(db, scope),
    await readSourceChanges(db, scope),
    await readFreezes(db, scope),
    await readRevisions(db, scope),
    await readBackfillsOfOpenDays(context, scope),
  ];
  const items = sorts
    .flatMap((newestFirst) => newestFirst.slice(0, MAX_EVENTS).reverse())
    .sort((a, b) => a.business_day.localeCompare(b.business_day) || a.occurred_at.localeCompare(b.occurred_at));
  return { ...range, items, is_truncated: sorts.some((events) => events.length > MAX_EVENTS) };
}

async function scopeOf(db: Queryable, range: DayRange, query: EventsQuery): Promise<Scope> {
  const scope = { ...range, packageIds: query.package_id, platforms: query.platform, sourceId: query.source_id };
  if (scope.sourceId === undefined) return scope;
  const found = await db.query<{ package_id: string; platform: Platform }>(
    sql`SELECT package_id, platform FROM source WHERE source_id = ${scope.sourceId}`,
  );
  return {
    ...scope,
    packageIds: found.map((source) => source.package_id).filter((id) => scope.packageIds?.includes(id) ?? true),
    platforms: found.map((source) => source.platform).filter((name) => scope.platforms?.includes(name) ?? true),
  };
}

const PACKAGE = sql`p.package_id, p.name AS package_name, p.is_sample`;
const LIMIT = sql`LIMIT ${MAX_EVENTS + 1}`;

const ofPackages = ({ packageIds }: Scope): Sql =>
  allOf(sql`p.deleted_at IS NULL`, packageIds && sql`p.package_id = ANY (${packageIds}::text[])`);

const during = (column: string, { from, to }: DayRange): Sql =>
  sql`${raw(column)} >= ${startOfDay(from)} AND ${raw(column)} < ${startOfDay(addDays(to, 1))}`;

type Undated<Event> = Omit<Event, 'business_day'>;

/** A business time starts with its day. */
const dated = <Event extends { occurred_at: string }>(event: Event) => ({
  ...event,
  business_day: event.occurred_at.slice(0, 10),
});

type PublishRow = Omit<Undated<PublishEvent>, 'changes' | 'sources'> & {
  source_count: number;
  /** Null for a first version, which changes no setting and adds all of its sources. */
  change: (Record<'before' | 'after', PackageSettings> & Pick<PublishEvent, 'sources'>) | null;
};

async function readPublishes(db: Queryable, scope: Scope): Promise<PublishEvent[]> {
  const rows = await queryAsJson<PublishRow>(
    db,
    sql`
    SELECT 'publish' AS kind, v.published_at AS occurred_at, ${PACKAGE}, v.version_number, v.published_by,
      v.query_count + v.account_count AS source_count,
      CASE WHEN v.version_number > 1 THEN (
        SELECT json_build_object('before', was, 'after', v, 'sources', (
          SELECT json_build_object(
            'added', count(*) FILTER (WHERE changed.fields IS NOT NULL AND earlier.fields IS NULL),
            'edited', count(*) FILTER (WHERE changed.fields IS NOT NULL AND earlier.fields IS NOT NULL),
            -- A source that was deleted between two publishes has an event of its own.
            'removed', count(*) FILTER (WHERE changed.fields IS NULL AND EXISTS (
              SELECT FROM source s WHERE s.source_id = changed.source_id AND s.deleted_at = v.published_at
            ))
          )
          FROM version_source changed
          LEFT JOIN LATERAL (
            SELECT fields FROM version_source
            WHERE package_id = changed.package_id AND source_id = changed.source_id
              AND version_number < changed.version_number
            ORDER BY version_number DESC LIMIT 1
          ) earlier ON true
          WHERE changed.package_id = v.package_id AND changed.version_number = v.version_number
        ))
        FROM package_version was WHERE was.package_id = v.package_id AND was.version_number = v.version_number - 1
      ) END AS change
    FROM package_version v
    -- The LIMIT keeps this a look-up by key, for the versions of these days alone.
    CROSS JOIN LATERAL (SELECT * FROM strategy_package WHERE package_id = v.package_id LIMIT 1) p
    WHERE ${during('v.published_at', scope)} AND ${ofPackages(scope)}
    ORDER BY v.published_at DESC, v.version_id DESC ${LIMIT}`,
  );

  const complete = (version: PackageSettings) => ({ ...version, rules: completeRules(version.rules) });
  return rows.map(({ change, source_count, ...publish }) => ({
    ...dated({ ...publish, occurred_at: toBusinessTime(Date.parse(publish.occurred_at)) }),
    sources: change?.sources ?? { added: source_count, edited: 0, removed: 0 },
    changes: (change ? diffSettings(complete(change.before), complete(change.after)) : []).filter(
      ({ field }) => field === 'enabled_platforms' || field.startsWith('rules.'),
    ),
  }));
}

async function readPackagePauses(db: Queryable, scope: Scope): Promise<PackageEvent[]> {
  const rows = await db.query<Undated<PackageEvent>>(sql`
    SELECT replace(a.action, '.', '_') AS kind, a.created_at AS occurred_at, ${PACKAGE}
    FROM operation_audit a JOIN strategy_package p USING (package_id)
    WHERE a.action IN ('package.pause', 'package.resume') AND ${during('a.created_at', scope)} AND ${ofPackages(scope)}
    ORDER BY a.created_at DESC, a.audit_id DESC ${LIMIT}`);
  return rows.map(dated);
}

async function readSourceChanges(db: Queryable, scope: Scope): Promise<SourcesEvent[]> {
  const { platforms, sourceId } = scope;
  const filter = allOf(
    during('a.created_at', scope),
    ofPackages(scope),
    platforms && sql`s.platform = ANY (${platforms}::text[])`,
    sourceId && sql`a.source_id = ${sourceId}`,
  );
  const rows = await db.query<Undated<SourcesEvent>>(sql`
    SELECT replace(replace(a.action, 'auto_', ''), '.', '_') AS kind, max(a.created_at) AS occurred_at, ${PACKAGE},
      count(DISTINCT a.source_id) AS source_count,
      CASE WHEN count(DISTINCT a.source_id) = 1 THEN min(s.label) END AS source_label
    FROM operation_audit a
    JOIN strategy_package p USING (package_id)
    JOIN source s ON s.source_id = a.source_id
    WHERE a.action IN ('source.pause', 'source.auto_pause', 'source.resume', 'source.delete') AND ${filter}
      -- A source that was never published has no figures, and one that a publish removed is told with that publish.
      AND (
        SELECT bool_and(held.fields IS NOT NULL OR a.action <> 'source.delete' OR v.published_at <> a.created_at)
        FROM version_source held JOIN package_version v USING (package_id, version_number)
        WHERE held.package_id = a.package_id AND held.source_id = a.source_id
      )
    GROUP BY 1, p.package_id, date_trunc('hour', a.created_at, 'UTC')
    ORDER BY occurred_at DESC, max(a.audit_id) DESC ${LIMIT}`);
  return rows.map(dated);
}

async function readFreezes(db: Queryable, scope: Scope): Promise<PlatformEvent[]> {
  const { platforms } = scope;
  const rows = await db.query<Undated<PlatformEvent>>(sql`
    SELECT created_at AS occurred_at, after_value ->> 'platform' AS platform,
      CASE after_value ->> 'is_ladder_frozen'
        WHEN 'true' THEN 'platform_freeze' WHEN 'false' THEN 'platform_thaw' ELSE replace(action, '.', '_')
      END AS kind
    FROM operation_audit
    WHERE action IN ('platform.update', 'platform.hold', 'platform.release')
      AND (action <> 'platform.update' OR before_value -> 'is_ladder_frozen' <> after_value -> 'is_ladder_frozen')
      AND ${allOf(during('created_at', scope), platforms && sql`after_value ->> 'platform' = ANY (${platforms}::text[])`)}
    ORDER BY created_at DESC, audit_id DESC ${LIMIT}`);
  return rows.map(dated);
}

/** One event for each day and kind, however many packages and folds it took. */
function readRevisions(db: Queryable, scope: Scope): Promise<FiguresEvent[]> {
  return db.query(sql`
    WITH by_package AS (
      SELECT CASE r.cause WHEN 'backfill' THEN 'backfill' WHEN 'undo' THEN 'backfill_undo' ELSE 'revision' END AS kind,
        r.business_day, max(r.created_at) AS occurred_at, ${PACKAGE},
        sum((r.after ->> 'candidate_count')::bigint - (r.before ->> 'candidate_count')::bigint) AS fetched,
        sum((r.after ->> 'ingested_count')::bigint - (r.before ->> 'ingested_count')::bigint) AS ingested
      FROM day_revision r JOIN strategy_package p USING (package_id)
      WHERE r.business_day BETWEEN ${scope.from}::text::date AND ${scope.to}::text::date AND ${ofPackages(scope)}
      GROUP BY 1, r.business_day, p.package_id
    )
    SELECT kind, business_day, max(occurred_at) AS occurred_at, count(*) AS package_count,
      jsonb_build_object('candidate_count', sum(fetched), 'ingested_count', sum(ingested)) AS change,
      to_jsonb((array_agg(
        jsonb_build_object('package_id', package_id, 'package_name', package_name, 'is_sample', is_sample)
        ORDER BY abs(ingested) DESC, package_id
      ))[1:${NAMED_PACKAGES}::int]) AS packages
    FROM by_package
    GROUP BY kind, business_day
    ORDER BY business_day DESC, occurred_at DESC, kind ${LIMIT}`);
}

type BatchStep = Pick<FiguresEvent, 'kind' | 'occurred_at'> & { batch_id: string };

/** A backfill or an undo that changes a day before its seal leaves no revision, so the batch's reports name the day. */
async function readBackfillsOfOpenDays({ db, clickhouse }: ReadContext, scope: Scope): Promise<FiguresEvent[]> {
  const steps = await db.query<BatchStep>(sql`
    SELECT batch_id, kind, occurred_at
    FROM backfill_batch, LATERAL (VALUES ('backfill', created_at), ('backfill_undo', undone_at)) step (kind, occurred_at)
    WHERE occurred_at >= ${startOfDay(scope.from)} AND occurred_at < ${sealTimeOf(scope.to)}
    ORDER BY occurred_at DESC, batch_number DESC, kind DESC LIMIT ${MAX_EVENTS}`);
  const openDays = steps.flatMap((step) => {
    const { business_day: day } = dated(step);
    return [day, addDays(day, -1)]
      .filter((open) => open >= scope.from && open <= scope.to && new Date(step.occurred_at) < sealTimeOf(open))
      .map((business_day) => ({ ...step, business_day }));
  });
  if (openDays.length === 0) return [];

  const reached = await clickhouse.query<{ batch_id: string; business_day: string; package_ids: string[] }>(
    `SELECT batch_id, toDate(started_at) AS business_day, groupUniqArray(package_id) AS package_ids FROM report
     WHERE batch_id IN {batches: Array(String)} AND toDate(started_at) IN {days: Array(Date)}
     GROUP BY batch_id, business_day`,
    {
      batches: [...new Set(openDays.map((step) => step.batch_id))],
      days: [...new Set(openDays.map((step) => step.business_day))],
    },
  );
  const packages = await db.query<FiguresEvent['packages'][number]>(sql`
    SELECT ${PACKAGE} FROM strategy_package p
    WHERE package_id = ANY (${reached.flatMap((day) => day.package_ids)}::text[]) AND ${ofPackages(scope)}
    ORDER BY package_id`);
  const reachedBy = new Map(reached.map((day) => [`${day.batch_id} ${day.business_day}`, day.package_ids]));
  const idsOf = (step: (typeof openDays)[number]) => reachedBy.get(`${step.batch_id} ${step.business_day}`) ?? [];
  const known = new Set(packages.map(({ package_id }) => package_id));
  const relevant = openDays.filter((step) => idsOf(step).some((id) => known.has(id)));

  return [...groupBy(relevant, (step) => `${step.business_day} ${step.kind}`).values()].flatMap((alike) => {
    const ids = new Set(alike.flatMap(idsOf));
    const changed = packages.filter(({ package_id }) => ids.has(package_id));
    const names = { package_count: changed.length, packages: changed.slice(0, NAMED_PACKAGES) };
    return alike
      .slice(0, 1)
      .map(({ kind, business_day, occurred_at }) => ({ kind, business_day, occurred_at, change: null, ...names }));
  });
}
