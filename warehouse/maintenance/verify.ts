import { MAX_DIFFERENCES_SHOWN, type Difference, type Verification } from '../../core/contracts/maintenance.ts';
import { AppError } from '../../core/errors.ts';
import { STAGE_ORDER, STAGES_PASSED } from '../../core/report/stages.ts';
import { STAGES } from '../../core/vocabulary.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { MEASURES } from '../model.ts';
import { findChangedDays } from '../write/day-revisions.ts';
import { asLeader, type FoldContext } from '../write/fold.ts';
import { settleLibrary } from '../write/library.ts';
import { refreshMirrors } from '../write/mirror.ts';
import { readState, type WarehouseState } from '../write/state.ts';
import { FIRST_DAY_WITH_STEPS } from './step-retention.ts';

/** Two queries that must give the same rows: a `subject`, then an array of `figures`. */
interface Equality {
  name: string;
  claim: string;
  figures: readonly string[];
  expected: string;
  actual: string;
}

const COUNTED = 'report_id IN (SELECT report_id FROM run_current FINAL)';
const COUNTED_REPORTS = `
  SELECT run_id, report_id, is_counts_only, candidate_count, canonical_count, business_pass_count,
    download_success_count, asset_write_count, length(candidates) AS candidates_sent,
    if(toDate(started_at) < ${FIRST_DAY_WITH_STEPS}, 0, arraySum(steps -> length(steps), candidates.steps)) AS steps_sent
  FROM report WHERE ${COUNTED} AND status != 'voided' LIMIT 1 BY report_id`;
const COUNTED_RUNS = '(SELECT * FROM run_total FINAL WHERE run_count > 0)';
const COUNTED_STEPS = `step_fact FINAL WHERE business_day >= ${FIRST_DAY_WITH_STEPS} AND ${COUNTED}`;
const COUNTED_WRITES = `(SELECT * FROM candidate_fact FINAL WHERE stages_passed = ${STAGES_PASSED.asset_written} AND ${COUNTED})`;

// From the candidates themselves, not from the tables that the fold works with.
const PRIMARIES = `
  SELECT package_id, asset_key, first.4 AS candidate_id, first.5 AS report_id,
    first = min(first) OVER (PARTITION BY asset_key) AS is_first_in_library
  FROM (
    SELECT package_id, asset_key, min((assumeNotNull(written_at), started_at, run_id, candidate_id, report_id)) AS first
    FROM ${COUNTED_WRITES} GROUP BY package_id, asset_key
  )`;

// Once a candidate's steps have expired, the number of stages that it passed stands for them.
const PASSES_BY_STAGE = `
  SELECT report_id, ${STAGES.map((stage) => `countIf(stage_order = ${STAGE_ORDER[stage]}) AS ${stage}`).join(', ')}
  FROM (
    SELECT report_id, stage_order FROM ${COUNTED_STEPS}
    GROUP BY report_id, position, stage_order HAVING min(is_pass)
    UNION ALL
    SELECT report_id, arrayJoin(arraySlice([${STAGES.map((stage) => STAGE_ORDER[stage]).join(', ')}], 1, stages_passed))
    FROM candidate_fact FINAL
    WHERE business_day < ${FIRST_DAY_WITH_STEPS} AND ${COUNTED}
  )
  GROUP BY report_id`;

const FUNNEL = [
  'candidate_count',
  'canonical_count',
  'business_pass_count',
  'download_success_count',
  'asset_write_count',
];
const DETAILED_FUNNELS = `SELECT run_id AS subject, [${FUNNEL.join(', ')}] AS figures FROM ${COUNTED_RUNS} WHERE NOT is_counts_only`;

const mapAsText = (map: string) => `toString(mapSort(${map}))`;

const OF_RUNS: Equality[] = [
  {
    name: 'current-revision',
    claim: 'The highest valid revision of each run counts',
    figures: ['revision'],
    expected: `SELECT run_id AS subject, [max(revision)] AS figures FROM report
      WHERE batch_id NOT IN (SELECT batch_id FROM undone_batch) GROUP BY run_id`,
    actual: `SELECT run_id AS subject, [max(revision)] AS figures FROM report WHERE ${COUNTED} GROUP BY run_id`,
  },
  {
    name: 'facts-complete',
    claim: 'Every candidate, step and write of a counted report is in the facts, once',
    figures: ['candidates', 'steps', 'writes'],
    expected: `SELECT run_id AS subject, [candidates_sent, steps_sent, asset_write_count] AS figures
      FROM (${COUNTED_REPORTS}) WHERE candidates_sent > 0`,
    actual: `SELECT run_id AS subject, [countIf(kind = 1), countIf(kind = 2), countIf(kind = 3)] AS figures FROM (
        SELECT run_id, 1 AS kind FROM candidate_fact FINAL WHERE ${COUNTED}
        UNION ALL SELECT run_id, 2 FROM ${COUNTED_STEPS}
        UNION ALL SELECT run_id, 3 FROM write_fact FINAL WHERE ${COUNTED}
      ) GROUP BY run_id`,
  },
  {
    name: 'run-funnel',
    claim: "A run's counts are what its steps add up to",
    figures: FUNNEL,
    expected: `SELECT run_id AS subject, if(is_counts_only,
        [${FUNNEL.map((name) => `ifNull(${name}, 0)`).join(', ')}],
        [candidates_sent, ${STAGES.join(', ')}]) AS figures
      FROM (${COUNTED_REPORTS}) AS r LEFT JOIN (${PASSES_BY_STAGE}) AS s USING (report_id)`,
    actual: `SELECT run_id AS subject, sumForEach([${FUNNEL.join(', ')}]) AS figures FROM ${COUNTED_RUNS} GROUP BY run_id`,
  },
  {
    name: 'run-losses',
    claim: "A run's losses by rule are its candidates' first rejections, and a counts-only run keeps its funnel apart",
    figures: ['rule_rejections', 'counts_only_funnels'],
    expected: `SELECT run_id AS subject, [${mapAsText('rejections')}, if(is_counts_only, toString(map(
          isNull(canonical_count) + 2 * isNull(business_pass_count) + 4 * isNull(download_success_count),
          [${FUNNEL.map((name) => `ifNull(${name}, 0)`).join(', ')}]
        )), '{}')] AS figures
      FROM (${COUNTED_REPORTS}) AS r LEFT JOIN (
        SELECT report_id, sumMap(map(toString(rejected_rule_id), 1)) AS rejections FROM candidate_fact FINAL
        WHERE rejected_stage_order = ${STAGE_ORDER.business_passed} AND rejected_rule_id != '' GROUP BY report_id
      ) AS c USING (report_id)`,
    actual: `SELECT run_id AS subject, [${mapAsText('rule_rejections')}, toString(counts_only_funnels)] AS figures
      FROM ${COUNTED_RUNS}`,
  },
  {
    name: 'funnel-narrows',
    claim: 'No stage of a run holds more than the one before it',
    figures: FUNNEL,
    expected: `SELECT subject, arrayReverseSort(run.figures) AS figures FROM (${DETAILED_FUNNELS}) AS run`,
    actual: DETAILED_FUNNELS,
  },
  {
    name: 'run-owner',
    claim: "Every run belongs to a known source, and to that source's package",
    figures: ['package_id'],
    expected: `SELECT run_id AS subject, [toString(s.package_id)] AS figures
      FROM ${COUNTED_RUNS} AS r JOIN (SELECT source_id, package_id FROM mirror_source FINAL) AS s USING (source_id)`,
    actual: `SELECT run_id AS subject, [toString(package_id)] AS figures FROM ${COUNTED_RUNS}`,
  },
  {
    name: 'content-url',
    claim: 'Every written video keeps its content URL',
    figures: ['writes'],
    expected: `SELECT run_id AS subject, [count()] AS figures FROM ${COUNTED_WRITES} GROUP BY run_id`,
    actual: `SELECT run_id AS subject, [countIf(asset_key != '' AND url != '')] AS figures FROM ${COUNTED_WRITES} GROUP BY run_id`,
  },
];

const PRIMARY_ROW = `concat(package_id, ' ', asset_key) AS subject,
  [toString(report_id), candidate_id, toString(toUInt8(is_first_in_library))] AS figures`;

const OF_ATTRIBUTION: Equality[] = [
  {
    name: 'primary-attribution',
    claim: "A video's primary attribution in a package is its first write there",
    figures: ['report_id', 'candidate_id', 'is_first_in_library'],
    expected: `SELECT ${PRIMARY_ROW} FROM (${PRIMARIES})`,
    actual: `SELECT ${PRIMARY_ROW} FROM asset_primary FINAL WHERE report_id != 0`,
  },
  {
    name: 'run-ingested',
    claim: 'A run has ingested the videos whose primary attribution it holds',
    figures: ['ingested_count', 'library_count'],
    expected: `SELECT run_id AS subject, [if(is_counts_only, asset_write_count, held), firsts] AS figures
      FROM (${COUNTED_REPORTS}) AS r LEFT JOIN (
        SELECT report_id, count() AS held, countIf(is_first_in_library) AS firsts FROM (${PRIMARIES}) GROUP BY report_id
      ) AS p USING (report_id)`,
    actual: `SELECT run_id AS subject, [sum(ingested_count), sum(library_count)] AS figures FROM ${COUNTED_RUNS} GROUP BY run_id`,
  },
  {
    name: 'package-ingested',
    claim: "What Queries and accounts contribute adds up to the package's distinct videos",
    figures: ['videos'],
    expected: `SELECT package_id AS subject, [toInt64(uniqExact(asset_key))] AS figures FROM ${COUNTED_WRITES} GROUP BY package_id`,
    actual: `SELECT package_id AS subject, [sum(ingested_count) - sum(undeduplicated_count)] AS figures
      FROM rollup_source FINAL GROUP BY package_id HAVING figures != [0]`,
  },
  {
    name: 'library-total',
    claim: 'The library total counts each video once across packages',
    figures: ['library_total'],
    expected: `SELECT 'library' AS subject, [uniqExact(asset_key)] AS figures FROM ${COUNTED_WRITES}`,
    actual: `SELECT 'library' AS subject, [sum(library_count)] AS figures FROM rollup_source FINAL`,
  },
];

const OF_LIBRARY: Equality[] = [
  {
    name: 'library-videos',
    claim: 'The library has each written video, with its packages and its first write',
    figures: ['package_ids', 'first_ingested_at'],
    expected: `SELECT asset_key AS subject,
        [toString(arraySort(groupUniqArray(package_id))), toString(min(assumeNotNull(written_at)))] AS figures
      FROM ${COUNTED_WRITES} GROUP BY asset_key`,
    actual: `SELECT asset_key AS subject, [toString(package_ids), toString(first_ingested_at)] AS figures
      FROM library_video FINAL`,
  },
  {
    name: 'library-feed',
    claim: "The library's changes add up to its videos",
    figures: ['is_in_library'],
    expected: 'SELECT asset_key AS subject, [1] AS figures FROM library_video FINAL WHERE is_announced',
    actual: `SELECT asset_key AS subject, [1] AS figures FROM library_change
      GROUP BY asset_key HAVING argMax(change, version) != 'removed'`,
  },
];

/** The columns beside the measures that some tables have, with the function that sums each. */
const LOSS_MAPS = { counts_only_funnels: 'sumForEachMap', rule_rejections: 'sumMap' };
const RULE_MAPS = { ...LOSS_MAPS, rule_places: 'maxMap' };

function sumOfRuns(table: string, what: string, keys: string, maps = {}, keysOfRuns = keys): Equality {
  const figures = [
    ...MEASURES.map((name) => `toString(sum(${name}))`),
    ...Object.entries<string>(maps).map(([name, sum]) => mapAsText(`${sum}(${name})`)),
  ];
  const sums = (from: string, by: string) => `
    SELECT concat_ws(' ', ${by}) AS subject, [${figures.join(', ')}] AS figures
    FROM ${from} FINAL GROUP BY subject HAVING arrayExists(figure -> figure NOT IN ('0', '{}'), figures)`;
  return {
    name: table.replaceAll('_', '-'),
    claim: `${what} are the sums of their runs`,
    figures: [...MEASURES, ...Object.keys(maps)],
    expected: sums('run_total', keysOfRuns),
    actual: sums(table, keys),
  };
}

const KIND = 'source_type, platform';
const OF_SUMS = [
  sumOfRuns('run_total_by_source', "A source's run records", 'source_id, run_id', RULE_MAPS),
  sumOfRuns(
    'rollup_15min',
    'The 15-minute figures',
    `package_id, bucket, ${KIND}`,
    {},
    `package_id, toStartOfFifteenMinutes(started_at), ${KIND}`,
  ),
  sumOfRuns('rollup_daily', "A package's daily figures", `package_id, business_day, ${KIND}`, RULE_MAPS),
  sumOfRuns('rollup_source_daily', "A source's daily figures", 'package_id, source_id, business_day', LOSS_MAPS),
  sumOfRuns('rollup_source', "A source's lifetime figures", 'package_id, source_id'),
];

/** Each rests on those before it, so the first that fails is nearest to the cause. */
const EQUALITIES = [...OF_RUNS, ...OF_ATTRIBUTION, ...OF_LIBRARY, ...OF_SUMS];

type Context = FoldContext & Pick<Stores, 'log'>;
type Check = Verification['checks'][number];

/** One subject's figures on both sides; empty where the side has no row for it. */
interface Mismatch {
  subject: string;
  expected: (string | null)[];
  actual: (string | null)[];
}

// Far more than can arrive while the checks run.
const MOST_MISMATCHES = 100_000;

/** Recomputes the figures from the raw facts and names what differs. Folding waits meanwhile; accepting does not. */
export function verify(context: Context, signal: AbortSignal): Promise<Verification> {
  return asLeader(context, async () => {
    const state = await readState(context.db);
    if (state.rebuild)
      throw new AppError('conflict', 'REBUILDING', 'A rebuild is under way. Verify once it has ended.');
    await refreshMirrors(context);
    await settleLibrary(context, signal);
    const checks: Check[] = [];
    for (const equality of EQUALITIES) {
      const mismatches = await findMismatches(context, equality);
      const isAboutArrivals = equality.name === 'current-revision';
      checks.push(
        toCheck(equality, isAboutArrivals ? await withoutQueuedRuns(context, mismatches, signal) : mismatches),
      );
    }
    checks.push(await checkSeals(context, state));
    return { is_consistent: checks.every((check) => check.differing_subjects === 0), checks };
  });
}

function findMismatches({ clickhouse }: Context, { expected, actual }: Equality): Promise<Mismatch[]> {
  const asText = (query: string) =>
    `SELECT toString(side.subject) AS subject, arrayMap(figure -> toString(figure), figures) AS texts FROM (${query}) AS side`;
  return clickhouse.query(
    `SELECT subject, e.texts AS expected, a.texts AS actual
     FROM (${asText(expected)}) AS e FULL JOIN (${asText(actual)}) AS a USING (subject)
     WHERE e.texts != a.texts ORDER BY subject LIMIT ${MOST_MISMATCHES}`,
  );
}

// A report that is stored but still waits for its fold is no fault.
async function withoutQueuedRuns({ db, log }: Context, mismatches: Mismatch[], signal: AbortSignal) {
  if (mismatches.length === 0) return [];
  await log.waitForReader('warehouse', signal);
  const queued = new Set(
    (await db.query<{ run_id: string }>(sql`SELECT run_id FROM fold_queue`)).map((row) => row.run_id),
  );
  return mismatches.filter(({ subject }) => !queued.has(subject));
}

async function checkSeals(context: Context, state: WarehouseState): Promise<Check> {
  const changes = await findChangedDays(context, state, 'all');
  const figures = Object.keys(changes[0]?.after ?? {});
  const textsOf = (counts: Record<string, number | null>) => figures.map((figure) => String(counts[figure]));
  return toCheck(
    { name: 'sealed-days', claim: 'A sealed day stands at its seal or at its last revision', figures },
    changes.map(({ package_id, business_day, before, after }) => ({
      subject: `${package_id} ${business_day}`,
      expected: textsOf(before),
      actual: textsOf(after),
    })),
  );
}

function toCheck({ name, claim, figures }: Omit<Equality, 'expected' | 'actual'>, mismatches: Mismatch[]): Check {
  const differences = mismatches.slice(0, MAX_DIFFERENCES_SHOWN).flatMap(({ subject, expected, actual }) =>
    figures
      .map((figure, index): Difference => ({
        subject,
        figure,
        expected: expected[index] ?? null,
        actual: actual[index] ?? null,
      }))
      .filter((difference) => difference.expected !== difference.actual),
  );
  return { name, claim, differing_subjects: mismatches.length, differences };
}
