// The distinct videos that reached a package's business rules, with what its runs recorded of them.
import type { JudgedField } from '../../core/business-rules/recorded.ts';
import type { VideoFacts } from '../../core/business-rules/video-facts.ts';
import type { BusinessRuleId } from '../../core/business-rules/vocabulary.ts';
import { sumOf } from '../../core/collections.ts';
import { STAGE_ORDER, STAGES_PASSED } from '../../core/report/stages.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { allClauses, clause, type Clause } from './query.ts';
import { inRunSet, narrow, type RunSet } from './run-sets.ts';

export interface JudgedVideo extends VideoFacts {
  asset_key: string;
  /** In any of the runs. */
  has_passed: boolean;
  /** Of its latest rejection by the rules; empty where the crawler did not say. */
  rejection: [rule_id: string, rule_version: string, reason_code: string];
}

export interface VideoCounts {
  video_count: number;
  passed_count: number;
}

/** A block is no rule, at whichever stage a crawler reports it. */
const REACHED = `(stages_passed >= ${STAGES_PASSED.canonicalized} AND NOT
  (rejected_stage_order = ${STAGE_ORDER.business_passed} AND rejected_reason_code = 'BLOCKED'))`;
const HAS_PASSED = `toBool(max(stages_passed) >= ${STAGES_PASSED.business_passed})`;
const LATEST = '(started_at, run_id, position)';

/** Videos are dealt into lots by their key, so any lots are a fair sample, and the same one each time. */
const LOT = 'cityHash64(asset_key) % 4096';

type Field = JudgedField | 'url' | 'thumbnail_ref' | 'thumbnail_url';

/** `argMax` passes over NULL, so each field has the value of the latest run that knew it. */
function latestKnown(field: Field): string {
  const column = `fact.${field}`;
  if (field === 'tags' || field === 'categories') {
    return `argMaxIf(${column}, ${LATEST}, has_${field}) AS ${field}, max(has_${field}) AS knows_${field}`;
  }
  if (field === 'title' || field === 'author') return `argMax(nullIf(${column}, ''), ${LATEST}) AS ${field}`;
  const latest = `argMax(${column}, ${LATEST})`;
  return `${field === 'published_at' ? `formatDateTime(${latest}, '%FT%TZ', 'UTC')` : latest} AS ${field}`;
}

// No FINAL: a repeated row changes no maximum.
const factsOf = (runs: RunSet, condition?: Clause) => {
  const { text, parameters } = allClauses(inRunSet(runs), clause("asset_key != ''"), condition);
  return clause(`candidate_fact AS fact WHERE ${text} GROUP BY asset_key HAVING max(${REACHED})`, parameters);
};

async function readVideos<More>(clickhouse: ClickHouse, runs: RunSet, fields: Field[], condition: Clause) {
  const { text, parameters } = factsOf(runs, condition);
  const columns = [
    `asset_key, ${HAS_PASSED} AS has_passed`,
    `argMaxIf([toString(rejected_rule_id), toString(rejected_rule_version), toString(rejected_reason_code)], ${LATEST},
      ${REACHED}) AS rejection`,
    ...[...new Set(fields)].map(latestKnown),
  ];
  const videos = await clickhouse.query<JudgedVideo & More & KnownLists>(
    `SELECT ${columns.join(', ')} FROM ${text} ORDER BY ${LOT}, asset_key`,
    parameters,
  );
  videos.forEach(nullUnknownLists);
  return videos;
}

type KnownLists = { knows_tags?: unknown; knows_categories?: unknown };

function nullUnknownLists(video: VideoFacts & KnownLists): void {
  if (!video.knows_tags) video.tags = null;
  if (!video.knows_categories) video.categories = null;
}

/** Each candidate that one of the rules rejected in one of the runs, as that run recorded it. */
export async function readRejectedCandidates(
  clickhouse: ClickHouse,
  among: RunSet,
  { runIds, ruleIds, fields }: { runIds: string[]; ruleIds: BusinessRuleId[]; fields: JudgedField[] },
) {
  const { text, parameters } = allClauses(
    inRunSet(narrow(among, clause('run_id IN {runIds: Array(String)}', { runIds }))),
    clause(`rejected_stage_order = ${STAGE_ORDER.business_passed} AND ${REACHED}`),
    clause('rejected_rule_id IN {ruleIds: Array(String)}', { ruleIds }),
  );
  const columns = ['run_id', 'any(rejected_rule_id) AS rule_id', ...fields.map(latestKnown)];
  const candidates = await clickhouse.query<VideoFacts & KnownLists & { run_id: string; rule_id: BusinessRuleId }>(
    `SELECT ${columns.join(', ')} FROM candidate_fact AS fact WHERE ${text} GROUP BY run_id, position`,
    parameters,
  );
  candidates.forEach(nullUnknownLists);
  return candidates;
}

export type ShownVideo = JudgedVideo & Record<'thumbnail_ref' | 'thumbnail_url', string | null>;

/** A few videos, with all that shows one. */
export const readShownVideos = (clickhouse: ClickHouse, runs: RunSet, fields: JudgedField[], keys: string[]) =>
  readVideos<ShownVideo>(
    clickhouse,
    runs,
    [...fields, 'url', 'title', 'thumbnail_ref', 'thumbnail_url'],
    clause('asset_key IN {keys: Array(String)}', { keys }),
  );

export interface Selection {
  all: VideoCounts;
  /** Those that `batches` gives. */
  chosen: VideoCounts;
  batches: AsyncIterable<JudgedVideo[]>;
}

type Lot = VideoCounts & { lot: number };

const countsOf = (lots: Lot[]): VideoCounts => ({
  video_count: sumOf(lots, (lot) => lot.video_count),
  passed_count: sumOf(lots, (lot) => lot.passed_count),
});

/** The first lots that hold at most this many videos, but at least one lot. */
function firstLots(lots: Lot[], most: number): Lot[] {
  let room = most;
  const end = lots.findIndex(({ video_count }) => (room -= video_count) < 0);
  return end < 0 ? lots : lots.slice(0, Math.max(end, 1));
}

/** All the videos, or a sample of them when there are more than `most`. Each batch is read when it is asked for. */
export async function selectJudgedVideos(
  clickhouse: ClickHouse,
  runs: RunSet,
  fields: JudgedField[],
  { most, batchSize }: { most: number; batchSize: number },
): Promise<Selection> {
  const { text, parameters } = factsOf(runs);
  const lots = await clickhouse.query<Lot>(
    `SELECT ${LOT} AS lot, count() AS video_count, countIf(has_passed) AS passed_count
    FROM (SELECT asset_key, ${HAS_PASSED} AS has_passed FROM ${text})
    GROUP BY lot ORDER BY lot`,
    parameters,
  );
  const chosen = firstLots(lots, most);

  async function* batches() {
    for (let left = chosen; left.length > 0;) {
      const batch = firstLots(left, batchSize);
      left = left.slice(batch.length);
      const ends = { first_lot: batch[0]?.lot, last_lot: batch.at(-1)?.lot };
      const inBatch = clause(`${LOT} BETWEEN {first_lot: UInt16} AND {last_lot: UInt16}`, ends);
      yield await readVideos(clickhouse, runs, fields, inBatch);
    }
  }
  return { all: countsOf(lots), chosen: countsOf(chosen), batches: batches() };
}
