// The pieces of plain SQL on the facts, and of reading answers, that the pages share.
export const COUNTED = 'report_id IN (SELECT report_id FROM run_current FINAL)';
export const OF_PACKAGE = 'package_id = {package_id: String}';
export const OF_SOURCE = `${OF_PACKAGE} AND source_id = {source_id: String}`;
export const IN_RANGE = 'business_day BETWEEN {from: Date} AND {to: Date}';
export const WITH_SOURCE = 'JOIN (SELECT source_id, source_type, category_l1 FROM source) AS s USING (source_id)';
export const FUNNEL = [
  'candidate_count',
  'canonical_count',
  'business_pass_count',
  'download_success_count',
  'asset_write_count',
];
export const COUNT_FUNNEL = FUNNEL.map((_, passed) => `countIf(stages_passed >= ${passed})`).join(', ');

export const candidates = (where) => `(SELECT * FROM candidate_fact FINAL WHERE ${where} AND ${COUNTED}) AS c`;

/** Each video's first write `within` some writes, kept if it meets `where`. The tuned form first finds the videos that can. */
export function firstWrites({ isTuned }, within, where = 'true', per = 'asset_key, package_id') {
  const fewVideos = `asset_key IN (SELECT asset_key FROM candidate_fact WHERE stages_passed = 4 AND ${where})`;
  return `(
    SELECT ${per}, first.2 AS started_at, toDate(started_at) AS business_day, first.3 AS run_id, first.4 AS candidate_id,
      first.5 AS source_id
    FROM (
      SELECT ${per}, min((written_at, started_at, run_id, candidate_id, source_id)) AS first
      FROM write_fact WHERE ${within} AND ${COUNTED} ${isTuned && where !== 'true' ? `AND ${fewVideos}` : ''}
      GROUP BY ${per}
    )
    WHERE ${where}
  ) AS w`;
}

export const pick = (items, ...names) => items.map((item) => names.map((name) => item[name]));
export const withAny = (rows) => rows.filter((row) => row.at(-1) > 0);
export const rangeOf = ({ from, to }) => `from=${from}&to=${to}`;
