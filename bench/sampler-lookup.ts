// What a lookup, a page of the list and the summary cost as the sampler's store grows tenfold, over HTTP, in one run.
// npx tsx bench/sampler-lookup.ts [domains, default 135000]. DATABASE_URL may name an empty database.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { systemClock } from '../core/clock.ts';
import { sql } from '../infra/postgres/sql.ts';
import { startSampler } from '../sampler/commands/service.ts';
import { machine, median, quantile, timed } from './support/measure.ts';

const SMALL = Number(process.argv[2] ?? 135_000);
const REQUESTS = Math.min(1000, Math.ceil(SMALL / 10));
const BATCH = 50_000;
const adminToken = 'bench';

const domainOf = (number) => `${createHash('md5').update(String(number)).digest('hex').slice(0, 12)}-${number}.test`;

/** Made-up rules with about 1 kB of evidence each, none of them due. */
async function fill(db, from, to) {
  for (let first = from; first < to; first += BATCH) {
    await db.query(
      sql`INSERT INTO sampler.domain_rule
         (domain, verdict, base_verdict, source, version, reason_code, language, ratio, failure_count, judged_at, next_check_at, evidence)
       SELECT domain, verdict, verdict, 'sampled', 1, 'client_built', 'en', 0.9, 0, now(), now() + (2 + n % 28) * interval '1 day',
         ${JSON.stringify(EVIDENCE)}::text::jsonb || jsonb_build_object('domain', domain)
       FROM generate_series(${first}::int, ${Math.min(first + BATCH, to) - 1}::int) AS n, concat(left(md5(n::text), 12), '-', n, '.test') AS domain,
         CAST(CASE WHEN n % 100 < 80 THEN 'csr' WHEN n % 100 < 91 THEN 'partial' WHEN n % 100 < 97 THEN 'ssr' ELSE 'unknown' END AS sampler.verdict) AS verdict`,
    );
  }
  await db.query('DELETE FROM sampler.daily_tally');
  // Spread over a year, as the tally of a sampler that has run so long.
  await db.query(`INSERT INTO sampler.daily_tally
    SELECT current_date - abs(hashtext(domain) % 365), verdict::text, count(*) FROM sampler.domain_rule GROUP BY 1, 2`);
}

const EVIDENCE = {
  ...{ verdict: 'csr', reason_code: 'client_built', language: 'en', ratio: 0.9, render_count: 1 },
  pages: [
    {
      ...{ url: 'https://sample.test/', found_by: 'home', status: 200, was_rendered: true, outcome: 'client_built' },
      ...{ set_aside_reason: null, language: 'en', measures: null, content_ratio: 0.9, skeleton_features: [] },
      ...{ raw_excerpt: '', rendered_excerpt: 'Sample text. '.repeat(40) },
    },
  ],
};

const dataDir = mkdtempSync(join(tmpdir(), 'crawlbook-bench-'));
const databaseUrl = process.env.DATABASE_URL;
// Nothing is due, so the downloader is never called.
const config = {
  host: '127.0.0.1',
  port: 0,
  dataDir,
  databaseUrl,
  adminToken,
  concurrency: 1,
  downloaderUrl: 'http://downloader.invalid',
};
const sampler = await startSampler(config, {}, systemClock, pino({ level: 'error' }));

async function get(path) {
  const reply = await fetch(`${sampler.url}/v1${path}`, { headers: { authorization: `Bearer ${adminToken}` } });
  assert.equal(reply.status, 200);
  return reply.json();
}

try {
  assert.equal(
    (await sampler.context.db.query('SELECT FROM sampler.domain_rule LIMIT 1')).length,
    0,
    'The database must be empty',
  );
  const results = {};
  let stored = 0;
  for (const size of [SMALL, SMALL * 10]) {
    await fill(sampler.context.db, stored, size);
    stored = size;
    assert.equal((await get('/summary')).domain_count, size);
    const calls = {
      lookup: [REQUESTS, (index) => `/domains/${domainOf((index * 7919) % size)}`],
      summary: [REQUESTS / 10, () => '/summary'],
      'list by verdict': [REQUESTS / 10, () => '/domains?verdict=unknown'],
      'search with no match': [3, () => '/domains?keyword=nowhere'],
    };
    for (const [name, [count, pathOf]] of Object.entries(calls)) {
      const times = [];
      for (let index = 0; index < 2 * count; index++) times.push(await timed(() => get(pathOf(index))));
      // The first half warms up.
      (results[name] ??= []).push(times.slice(count));
    }
  }
  const figures = (times) => `${median(times).toFixed(2)} / ${quantile(times, 0.99).toFixed(2)}`;
  console.log(`${machine()}, ${databaseUrl ? 'Postgres' : 'PGlite'}. Milliseconds: median / 99th percentile`);
  console.table(
    Object.entries(results).map(([call, [small, large]]) => ({
      call,
      [`at ${SMALL}`]: figures(small),
      [`at ${SMALL * 10}`]: figures(large),
      ratio: (median(large) / median(small)).toFixed(2),
    })),
  );
} finally {
  await sampler.stop();
  rmSync(dataDir, { recursive: true, force: true });
}
