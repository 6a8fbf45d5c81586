// The sums that Explain works on, for each package and for its sources that changed most.
import { groupBy } from '../../core/collections.ts';
import type { Span } from '../../core/comparison.ts';
import { NO_INTAKE, type Funnel, type Intake } from '../../core/explain/intake.ts';
import { mapPair, type Pair } from '../../core/explain/log-mean.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { allClauses, clause, type Clause } from './query.ts';
import { NOT_DELETED, partsOf } from './rollups.ts';

/** Of each package, so many sources are looked into: those whose ingested videos changed most. */
export const SOURCES_READ = 20;

interface Sums {
  package_id: string;
  is_now: boolean;
  runs: number;
  funnel: Funnel;
  ingested: number;
  counts_only: Record<string, Funnel>;
  rejections: Record<string, number>;
}

const FUNNEL = 'candidate_count, canonical_count, business_pass_count, download_success_count, asset_write_count';
const SUMMED = `run_count, ${FUNNEL}, ingested_count, counts_only_funnels, rule_rejections`;
const SUMS = `sum(run_count) AS runs, sumForEach([${FUNNEL}]) AS funnel, sum(ingested_count) AS ingested,
  sumForEachMap(counts_only_funnels) AS counts_only, sumMap(rule_rejections) AS rejections`;

/** The rows of both ranges, told apart by `is_now`. */
function rowsOf(rollup: string, columns: string, spans: Pair<Span>, filter: Clause): Clause {
  const selects = (['before', 'now'] as const).flatMap((range) =>
    partsOf(spans[range], range).map(({ days, endsWithinDay }) => {
      const where = allClauses(days, filter);
      const table = endsWithinDay ? 'run_total' : rollup;
      const text = `SELECT ${range === 'now'} AS is_now, ${columns} FROM ${table} AS r FINAL WHERE ${where.text}`;
      return clause(text, where.parameters);
    }),
  );
  return clause(`(${selects.map(({ text }) => text).join(' UNION ALL ')})`, allClauses(...selects).parameters);
}

function toIntakes(rows: Sums[]): Pair<Intake> {
  return mapPair({ before: false, now: true }, (isNow) => {
    const row = rows.find(({ is_now }) => is_now === isNow);
    if (!row) return NO_INTAKE;
    const { runs, funnel, ingested, counts_only, rejections } = row;
    const countsOnly = new Map(Object.entries(counts_only).map(([gaps, counts]) => [Number(gaps), counts]));
    return { runs, funnel, ingested, countsOnly, rejections: new Map(Object.entries(rejections)) };
  });
}

export interface PackageIntakes {
  package_id: string;
  intakes: Pair<Intake>;
  rulePlaces: Map<string, number>;
  sources: { source_id: string; intakes: Pair<Intake> }[];
}

/** One package, or all that are not deleted, in the order of their ids. */
export async function readIntakes(
  clickhouse: ClickHouse,
  spans: Pair<Span>,
  package_id: string | undefined,
): Promise<PackageIntakes[]> {
  const chosen = package_id ? clause('package_id = {package_id: String}', { package_id }) : NOT_DELETED;
  const ofPackages = rowsOf('rollup_daily', `package_id, ${SUMMED}, rule_places`, spans, clause('true'));
  const ofSources = rowsOf('rollup_source_daily', `package_id, source_id, ${SUMMED}`, spans, clause('true'));
  const parameters = { ...ofPackages.parameters, ...chosen.parameters };
  const [packages, sources] = await Promise.all([
    clickhouse.query<Sums & { places: Record<string, number> }>(
      `SELECT package_id, is_now, ${SUMS}, maxMap(rule_places) AS places FROM ${ofPackages.text}
      WHERE ${chosen.text} GROUP BY package_id, is_now ORDER BY package_id`,
      parameters,
    ),
    clickhouse.query<Sums & { source_id: string }>(
      `SELECT package_id, source_id, is_now, ${SUMS} FROM ${ofSources.text}
      WHERE ${package_id ? chosen.text : 'true'} AND source_id IN (
        SELECT source_id FROM ${ofSources.text} WHERE ${package_id ? chosen.text : 'true'} GROUP BY package_id, source_id
        ORDER BY abs(sum(if(is_now, 1, -1) * toInt64(ingested_count))) DESC, source_id LIMIT ${SOURCES_READ} BY package_id
      )
      GROUP BY package_id, source_id, is_now ORDER BY source_id`,
      parameters,
    ),
  ]);
  const sourcesOf = groupBy(sources, (row) => row.package_id);
  return [...groupBy(packages, (row) => row.package_id)].map(([id, rows]) => ({
    package_id: id,
    intakes: toIntakes(rows),
    // Of a rule's two places the later stays, so rules keep their order when one is put in or taken out before them.
    rulePlaces: new Map(rows.flatMap(({ places }) => Object.entries(places)).sort(([, a], [, b]) => a - b)),
    sources: [...groupBy(sourcesOf.get(id) ?? [], (row) => row.source_id)].map(([source_id, ofSource]) => ({
      source_id,
      intakes: toIntakes(ofSource),
    })),
  }));
}
