// What must hold between the stored reports and all that is made from them. Each holds within any one piece.
import type { Piece } from '../../core/contracts/maintenance.ts';
import { STAGE_ORDER, STAGES_PASSED } from '../../core/report/stages.ts';
import { STAGES } from '../../core/vocabulary.ts';
import { MEASURES } from '../model.ts';
import { FIRST_DAY_WITH_STEPS } from './step-retention.ts';

/** Two queries that must give the same rows: a `subject`, then an array of `figures`. */
export interface Equality {
  name: string;
  /** Which pieces check it. */
  part: Piece['part'];
  claim: string;
  figures: readonly string[];
  expected: string;
  actual: string;
}

// A piece of runs, or of days, has the parameters `from` and `to` in milliseconds. A piece of videos has them as keys.
const [FROM, TO] = ['from', 'to'].map((end) => `fromUnixTimestamp64Milli({${end}: Int64})`);
const startsInPiece = (time: string) => `${time} >= ${FROM} AND ${time} < ${TO}`;
const IN_PIECE = startsInPiece('started_at');
// The day leads the facts' order, so it finds their rows.
const ON_DAYS = `business_day >= toDate32(${FROM}) AND business_day <= toDate32(${TO}) AND ${IN_PIECE}`;
const OF_VIDEOS = "asset_key >= {from: String} AND ({to: String} = '' OR asset_key < {to: String})";

/** The rows of counting reports among some of a table's. Only their runs are looked up, since all would not fit in memory. */
const counted = (table: string, rows: string) =>
  `${rows} AND report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id IN (SELECT run_id FROM ${table} WHERE ${rows}))`;

const REPORTS = `report WHERE ${counted('report', IN_PIECE)} AND status != 'voided'`;
const COUNTED_REPORTS = `
  SELECT run_id, report_id, is_counts_only, candidate_count, canonical_count, business_pass_count,
    download_success_count, asset_write_count, length(candidates) AS candidates_sent,
    if(toDate(started_at) < ${FIRST_DAY_WITH_STEPS}, 0, arraySum(steps -> length(steps), candidates.steps)) AS steps_sent
  FROM ${REPORTS} LIMIT 1 BY report_id`;
const COUNTED_RUNS = `(SELECT * FROM run_total FINAL WHERE ${ON_DAYS} AND run_count > 0)`;
const COUNTED_CANDIDATES = `candidate_fact FINAL WHERE ${counted('candidate_fact', ON_DAYS)}`;
const COUNTED_STEPS = `step_fact FINAL WHERE ${counted('step_fact', ON_DAYS)} AND business_day >= ${FIRST_DAY_WITH_STEPS}`;
const IS_WRITTEN = `stages_passed = ${STAGES_PASSED.asset_written}`;
const WRITTEN_CANDIDATES = `(SELECT * FROM ${COUNTED_CANDIDATES} AND ${IS_WRITTEN})`;
const WRITTEN_IN_PIECE = `asset_key IN (SELECT asset_key FROM candidate_fact WHERE ${ON_DAYS} AND ${IS_WRITTEN})`;

// The checks of videos read `write_fact`, which is in their order. This holds it to the candidates, value for value.
const WRITE = 'asset_key, package_id, report_id, candidate_id, run_id, started_at';
const FAITHFUL_WRITES = `write_fact FINAL WHERE ${WRITTEN_IN_PIECE}
  AND (${WRITE}, written_at) IN (SELECT ${WRITE}, assumeNotNull(written_at) FROM ${WRITTEN_CANDIDATES})`;

const countedWrites = (videos: string) => `write_fact WHERE ${counted('write_fact', videos)}`;

const primariesOf = (videos: string) => `
  SELECT package_id, asset_key, first.4 AS candidate_id, first.5 AS report_id,
    first = min(first) OVER (PARTITION BY asset_key) AS is_first_in_library
  FROM (
    SELECT package_id, asset_key, min((written_at, started_at, run_id, candidate_id, report_id)) AS first
    FROM ${countedWrites(videos)} GROUP BY package_id, asset_key
  )`;

/** A run's revisions may start at different times. It belongs to the piece of the earliest. */
const revisionsOfRuns = (counts: string) => `
  SELECT run_id AS subject, [maxIf(revision, ${counts})] AS figures FROM report
  WHERE run_id IN (SELECT run_id FROM report WHERE ${IN_PIECE})
  GROUP BY run_id HAVING ${startsInPiece('min(started_at)')} AND figures != [0]`;

// Once a candidate's steps have expired, the number of stages that it passed stands for them.
const PASSES_BY_STAGE = `
  SELECT report_id, ${STAGES.map((stage) => `countIf(stage_order = ${STAGE_ORDER[stage]}) AS ${stage}`).join(', ')}
  FROM (
    SELECT report_id, stage_order FROM ${COUNTED_STEPS}
    GROUP BY report_id, position, stage_order HAVING min(is_pass)
    UNION ALL
    SELECT report_id, arrayJoin(arraySlice([${STAGES.map((stage) => STAGE_ORDER[stage]).join(', ')}], 1, stages_passed))
    FROM ${COUNTED_CANDIDATES} AND business_day < ${FIRST_DAY_WITH_STEPS}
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
    part: 'runs',
    claim: 'The highest valid revision of each run counts',
    figures: ['revision'],
    expected: revisionsOfRuns('batch_id NOT IN (SELECT batch_id FROM undone_batch)'),
    actual: revisionsOfRuns(
      `report_id IN (SELECT report_id FROM run_current FINAL WHERE run_id IN (SELECT run_id FROM report WHERE ${IN_PIECE}))`,
    ),
  },
  {
    name: 'facts-complete',
    part: 'runs',
    claim: 'Every candidate, step and write of a counted report is in the facts, once',
    figures: ['candidates', 'steps', 'writes'],
    expected: `SELECT run_id AS subject, [candidates_sent, steps_sent, asset_write_count] AS figures
      FROM (${COUNTED_REPORTS}) WHERE candidates_sent > 0`,
    actual: `SELECT run_id AS subject, [countIf(kind = 1), countIf(kind = 2), countIf(kind = 3)] AS figures FROM (
        SELECT run_id, 1 AS kind FROM ${COUNTED_CANDIDATES}
        UNION ALL SELECT run_id, 2 FROM ${COUNTED_STEPS}
        UNION ALL SELECT run_id, 3 FROM ${FAITHFUL_WRITES}
      ) GROUP BY run_id`,
  },
  {
    name: 'run-funnel',
    part: 'runs',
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
    part: 'runs',
    claim: "A run's losses by rule are its candidates' first rejections, and a counts-only run keeps its funnel apart",
    figures: ['rule_rejections', 'counts_only_funnels'],
    expected: `SELECT run_id AS subject, [${mapAsText('rejections')}, if(is_counts_only, toString(map(
          isNull(canonical_count) + 2 * isNull(business_pass_count) + 4 * isNull(download_success_count),
          [${FUNNEL.map((name) => `ifNull(${name}, 0)`).join(', ')}]
        )), '{}')] AS figures
      FROM (${COUNTED_REPORTS}) AS r LEFT JOIN (
        SELECT report_id, sumMap(map(toString(rejected_rule_id), 1)) AS rejections FROM candidate_fact FINAL
        WHERE ${ON_DAYS} AND rejected_stage_order = ${STAGE_ORDER.business_passed} AND rejected_rule_id != '' GROUP BY report_id
      ) AS c USING (report_id)`,
    actual: `SELECT run_id AS subject, [${mapAsText('rule_rejections')}, toString(counts_only_funnels)] AS figures
      FROM ${COUNTED_RUNS}`,
  },
  {
    name: 'funnel-narrows',
    part: 'runs',
    claim: 'No stage of a run holds more than the one before it',
    figures: FUNNEL,
    expected: `SELECT subject, arrayReverseSort(run.figures) AS figures FROM (${DETAILED_FUNNELS}) AS run`,
    actual: DETAILED_FUNNELS,
  },
  {
    name: 'run-owner',
    part: 'runs',
    claim: "Every run belongs to a known source, and to that source's package",
    figures: ['package_id'],
    expected: `SELECT run_id AS subject, [toString(s.package_id)] AS figures
      FROM ${COUNTED_RUNS} AS r JOIN (SELECT source_id, package_id FROM mirror_source FINAL) AS s USING (source_id)`,
    actual: `SELECT run_id AS subject, [toString(package_id)] AS figures FROM ${COUNTED_RUNS}`,
  },
  {
    name: 'content-url',
    part: 'runs',
    claim: 'Every written video keeps its content URL',
    figures: ['writes'],
    expected: `SELECT run_id AS subject, [count()] AS figures FROM ${WRITTEN_CANDIDATES} GROUP BY run_id`,
    actual: `SELECT run_id AS subject, [countIf(asset_key != '' AND url != '')] AS figures FROM ${WRITTEN_CANDIDATES} GROUP BY run_id`,
  },
];

const PRIMARY_ROW = `concat(package_id, ' ', asset_key) AS subject,
  [toString(report_id), candidate_id, toString(toUInt8(is_first_in_library))] AS figures`;

const OF_ATTRIBUTION: Equality[] = [
  {
    name: 'primary-attribution',
    part: 'videos',
    claim: "A video's primary attribution in a package is its first write there",
    figures: ['report_id', 'candidate_id', 'is_first_in_library'],
    expected: `SELECT ${PRIMARY_ROW} FROM (${primariesOf(OF_VIDEOS)})`,
    actual: `SELECT ${PRIMARY_ROW} FROM asset_primary FINAL WHERE ${OF_VIDEOS} AND report_id != 0`,
  },
  {
    name: 'run-ingested',
    part: 'runs',
    claim: 'A run has ingested the videos whose primary attribution it holds',
    figures: ['ingested_count', 'library_count'],
    expected: `SELECT run_id AS subject, [if(is_counts_only, asset_write_count, held), firsts] AS figures
      FROM (${COUNTED_REPORTS}) AS r LEFT JOIN (
        SELECT report_id, count() AS held, countIf(is_first_in_library) AS firsts
        FROM (${primariesOf(WRITTEN_IN_PIECE)}) GROUP BY report_id
      ) AS p USING (report_id)`,
    actual: `SELECT run_id AS subject, [sum(ingested_count), sum(library_count)] AS figures FROM ${COUNTED_RUNS} GROUP BY run_id`,
  },
  {
    name: 'package-ingested',
    part: 'totals',
    claim: "What Queries and accounts contribute adds up to the package's distinct videos",
    figures: ['videos'],
    expected: `SELECT package_id AS subject, [toInt64(count())] AS figures
      FROM asset_primary FINAL WHERE report_id != 0 GROUP BY package_id`,
    actual: `SELECT package_id AS subject, [sum(ingested_count) - sum(undeduplicated_count)] AS figures
      FROM rollup_source FINAL GROUP BY package_id HAVING figures != [0]`,
  },
  {
    name: 'library-total',
    part: 'totals',
    claim: 'The library total counts each video once across packages',
    figures: ['library_total'],
    expected: `SELECT 'library' AS subject, [countIf(is_first_in_library)] AS figures FROM asset_primary FINAL WHERE report_id != 0`,
    actual: `SELECT 'library' AS subject, [sum(library_count)] AS figures FROM rollup_source FINAL`,
  },
];

const OF_LIBRARY: Equality[] = [
  {
    name: 'library-videos',
    part: 'videos',
    claim: 'The library has each written video, with its packages and its first write',
    figures: ['package_ids', 'first_ingested_at'],
    expected: `SELECT asset_key AS subject,
        [toString(arraySort(groupUniqArray(package_id))), toString(min(written_at))] AS figures
      FROM ${countedWrites(OF_VIDEOS)} GROUP BY asset_key`,
    actual: `SELECT asset_key AS subject, [toString(package_ids), toString(first_ingested_at)] AS figures
      FROM library_video FINAL WHERE ${OF_VIDEOS}`,
  },
  {
    name: 'library-feed',
    part: 'videos',
    claim: "The library's changes add up to its videos",
    figures: ['is_in_library'],
    expected: `SELECT asset_key AS subject, [1] AS figures FROM library_video FINAL WHERE ${OF_VIDEOS} AND is_announced`,
    actual: `SELECT asset_key AS subject, [1] AS figures FROM library_change WHERE ${OF_VIDEOS}
      GROUP BY asset_key HAVING argMax(change, version) != 'removed'`,
  },
];

/** The columns beside the measures that some tables have, with the function that sums each. */
const LOSS_MAPS = { counts_only_funnels: 'sumForEachMap', rule_rejections: 'sumMap' };
const RULE_MAPS = { ...LOSS_MAPS, rule_places: 'maxMap' };

interface Sums {
  table: string;
  what: string;
  keys: string;
  /** What the table has for a run's start, or nothing if it sums all days. */
  start?: string;
  keysOfRuns?: string;
  maps?: Record<string, string>;
}

function sumOfRuns({ table, what, keys, start, keysOfRuns = keys, maps = {} }: Sums): Equality {
  const figures = [
    ...MEASURES.map((name) => `toString(sum(${name}))`),
    ...Object.entries(maps).map(([name, sum]) => mapAsText(`${sum}(${name})`)),
  ];
  const sums = (from: string, by: string, rows: string) => `
    SELECT concat_ws(' ', ${by}) AS subject, [${figures.join(', ')}] AS figures
    FROM ${from} FINAL WHERE ${rows} GROUP BY subject HAVING arrayExists(figure -> figure NOT IN ('0', '{}'), figures)`;
  return {
    name: table.replaceAll('_', '-'),
    part: start ? 'days' : 'totals',
    claim: `${what} are the sums of their runs`,
    figures: [...MEASURES, ...Object.keys(maps)],
    expected: sums('run_total', keysOfRuns, start ? ON_DAYS : 'true'),
    actual: sums(table, keys, start ? startsInPiece(start) : 'true'),
  };
}

const KIND = 'source_type, platform';
const DAY = 'toDateTime64(business_day, 3)';
const OF_SUMS = [
  {
    table: 'run_total_by_source',
    what: "A source's run records",
    keys: 'source_id, run_id',
    start: 'started_at',
    maps: RULE_MAPS,
  },
  {
    table: 'rollup_15min',
    what: 'The 15-minute figures',
    keys: `package_id, bucket, ${KIND}`,
    start: 'toDateTime64(bucket, 3)',
    keysOfRuns: `package_id, toStartOfFifteenMinutes(started_at), ${KIND}`,
  },
  {
    table: 'rollup_daily',
    what: "A package's daily figures",
    keys: `package_id, business_day, ${KIND}`,
    start: DAY,
    maps: RULE_MAPS,
  },
  {
    table: 'rollup_source_daily',
    what: "A source's daily figures",
    keys: 'package_id, source_id, business_day',
    start: DAY,
    maps: LOSS_MAPS,
  },
  { table: 'rollup_source', what: "A source's lifetime figures", keys: 'package_id, source_id' },
].map(sumOfRuns);

/** Each rests on those before it, so the first that fails is nearest to the cause. */
export const EQUALITIES = [...OF_RUNS, ...OF_ATTRIBUTION, ...OF_LIBRARY, ...OF_SUMS];
