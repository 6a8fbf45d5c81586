// The baseline for ingestion: parse, flatten and insert, with no checks, no log and no rollups.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '@clickhouse/client';
import { createChdbConnection } from 'chdb/connection';
import { timed } from './measure.ts';

const RUN = 'package_id LowCardinality(String), source_id String, run_id String, started_at DateTime64(3)';
const FIELDS = `author_id Nullable(String), description Nullable(String), duration_seconds Nullable(Float64),
  width Nullable(UInt32), height Nullable(UInt32), view_count Nullable(UInt64), like_count Nullable(UInt64),
  language LowCardinality(Nullable(String)), tags Array(String), categories Array(String),
  availability LowCardinality(Nullable(String)), age_limit Nullable(UInt8), is_live Nullable(Bool),
  thumbnail_url Nullable(String), thumbnail_ref Nullable(String), media_bytes Nullable(UInt64),
  attributes Map(String, String)`;
const TABLES = {
  candidates: `(${RUN}, candidate_id String, url String, title String, author String, ${FIELDS})
    ENGINE MergeTree ORDER BY (package_id, started_at, run_id)`,
  steps: `(${RUN}, candidate_id String, stage LowCardinality(String), result LowCardinality(String),
    rule_id LowCardinality(String), rule_version LowCardinality(String), reason_code LowCardinality(String),
    processed_at DateTime64(3)) ENGINE MergeTree ORDER BY (package_id, started_at, run_id)`,
  writes: `(${RUN}, candidate_id String, url String, written_at DateTime64(3)) ENGINE MergeTree ORDER BY (url, package_id)`,
};

function flatten(body) {
  const rows = { candidates: [], steps: [], writes: [] };
  for (const line of body.toString().split('\n')) {
    const { package_id, source_id, run_id, started_at, candidates } = JSON.parse(line);
    for (const candidate of candidates) {
      const { candidate_id, url, steps } = candidate;
      rows.candidates.push(Object.assign(candidate, { package_id, source_id, run_id, started_at, steps: undefined }));
      for (const { stage, result, rule_id, rule_version, reason_code, processed_at } of steps) {
        // prettier-ignore
        rows.steps.push({
          package_id, source_id, run_id, started_at, candidate_id, stage, result, rule_id, rule_version, reason_code, processed_at,
        });
        if (stage !== 'asset_written' || result !== 'pass') continue;
        rows.writes.push({ package_id, source_id, run_id, started_at, candidate_id, url, written_at: processed_at });
      }
    }
  }
  return rows;
}

/** Puts these NDJSON bodies into an empty embedded ClickHouse. Gives the milliseconds and the rows that it then holds. */
export async function runBareLoop(bodies) {
  const path = mkdtempSync(join(tmpdir(), 'crawlbook-bench-'));
  const client = createClient({ connection: createChdbConnection({ path }) });
  try {
    await client.command({ query: "SET date_time_input_format = 'best_effort', async_insert = 0" });
    for (const [name, shape] of Object.entries(TABLES))
      await client.command({ query: `CREATE TABLE ${name} ${shape}` });
    const ms = await timed(async () => {
      for (const body of bodies) {
        for (const [table, values] of Object.entries(flatten(body))) {
          await client.insert({ table, values, format: 'JSONEachRow' });
        }
      }
    });
    const counts = Object.keys(TABLES).map((name) => `(SELECT count() FROM ${name})`);
    const answer = await client.query({ query: `SELECT ${counts.join(' + ')} AS rows`, format: 'JSONEachRow' });
    return { ms, factRows: Number((await answer.json())[0].rows) };
  } finally {
    await client.close();
    rmSync(path, { recursive: true, force: true });
  }
}
