// What lookups, searches, the backlog and a scrape cost as the sampler's store grows tenfold, over HTTP, in one run.
// npx tsx bench/sampler-lookup.ts [domains, default 135000]. DATABASE_URL may name an empty database.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { systemClock } from '../core/clock.ts';
import { sql } from '../infra/postgres/sql.ts';
import { startSampler } from '../sampler/commands/service.ts';
import { MAX_DOMAINS } from '../sampler/contracts/sampler.ts';
import { machine, median, quantile, timed } from './support/measure.ts';

const SMALL = Number(process.argv[2] ?? 135_000);
const REQUESTS = 20;
const BATCH = 50_000;
const adminToken = 'bench';

const SYLLABLES = [...'bcdfghklmnprstwz'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel));

/** The name of the number `n`: four syllables, in one of three after `www.`, in one of 100 before `shop`. */
const NAME = sql`(
  SELECT CASE WHEN n % 3 = 0 THEN 'www.' ELSE '' END
    || syllable[1 + mixed % 80] || syllable[1 + mixed / 80 % 80] || syllable[1 + mixed / 6400 % 80] || syllable[1 + mixed / 512000]
    || CASE WHEN n % 101 = 0 THEN 'shop' ELSE '' END || '.test' AS domain
  FROM CAST(${SYLLABLES} AS text[]) AS syllable, CAST(n * 25314217::bigint % 40960000 AS int) AS mixed
) AS name`;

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

/** Made-up rules with about 1 kB of evidence each. They fall due evenly over 30 days, from half a day ago. */
async function addRules(db, from, to) {
  for (let first = from; first < to; first += BATCH) {
    await db.query(
      sql`INSERT INTO sampler.domain_rule
         (domain, verdict, base_verdict, source, version, reason_code, language, ratio, failure_count, judged_at, next_check_at, evidence)
       SELECT domain, verdict, verdict, 'sampled', 1, 'client_built', 'en', 0.9, 0, now(), now() + (n % 720 - 12) * interval '1 hour',
         ${JSON.stringify(EVIDENCE)}::text::jsonb || jsonb_build_object('domain', domain)
       FROM generate_series(${first}::int, ${Math.min(first + BATCH, to) - 1}::int) AS n, LATERAL ${NAME},
         CAST(CASE WHEN n % 100 < 80 THEN 'csr' WHEN n % 100 < 91 THEN 'partial' WHEN n % 100 < 97 THEN 'ssr' ELSE 'unknown' END AS sampler.verdict) AS verdict`,
    );
  }
}

/** A new domain waits for every ten rules, and one was sampled in the last hour for every hundred. */
async function grow(db, from, to) {
  const indexes = await db.query(sql`
    SELECT indexname, indexdef FROM pg_indexes
    WHERE schemaname = 'sampler' AND tablename IN ('domain_rule', 'judgement_task') AND indexdef LIKE '%name_parts%'`);
  for (const { indexname } of indexes) await db.query(`DROP INDEX sampler.${indexname}`);
  await addRules(db, from, to);
  await db.query(sql`INSERT INTO sampler.judgement_task (domain, kind, created_at, run_at)
    SELECT domain, 'first', now() - interval '1 hour', now() - interval '1 hour'
    FROM generate_series(${20_000_000 + from / 10}::int, ${20_000_000 + to / 10 - 1}::int) AS n, LATERAL ${NAME}`);
  await db.query(sql`INSERT INTO sampler.ratio_history (domain, sampled_at, kind, verdict, reason_code, render_count, effect)
    SELECT domain, now() - n % 3600 * interval '1 second', 'first', 'csr', 'client_built', 1, 'set'
    FROM generate_series(${from / 100}::int, ${to / 100 - 1}::int) AS n, LATERAL ${NAME}`);
  const indexingMs = await timed(async () => {
    for (const { indexdef } of indexes) await db.query(indexdef);
  });

  await db.query('DELETE FROM sampler.daily_tally');
  // The verdicts are spread over a year, as in the tally of a sampler that has run so long.
  await db.query(`INSERT INTO sampler.daily_tally
    SELECT current_date - abs(hashtext(domain) % 365), verdict::text, count(*) FROM sampler.domain_rule GROUP BY 1, 2
    UNION ALL SELECT (next_check_at AT TIME ZONE 'Asia/Singapore')::date, 'due', count(*) FROM sampler.domain_rule GROUP BY 1
    UNION ALL SELECT current_date, 'tasks', count(*) FROM sampler.judgement_task
    ON CONFLICT (day, name) DO UPDATE SET amount = excluded.amount`);
  // What the upkeep of each kind of store would soon do.
  await db.query(databaseUrl ? 'VACUUM ANALYZE' : 'VACUUM');
  return indexingMs;
}

// It never answers, so the backlog stays as it is.
const downloader = createServer(() => undefined);
await once(downloader.listen(0, '127.0.0.1'), 'listening');
const downloaderUrl = `http://127.0.0.1:${downloader.address().port}`;

const dataDir = mkdtempSync(join(tmpdir(), 'crawlbook-bench-'));
const databaseUrl = process.env.DATABASE_URL;
const config = { host: '127.0.0.1', port: 0, dataDir, databaseUrl, adminToken, concurrency: 1, downloaderUrl };
const sampler = await startSampler(config, {}, systemClock, pino({ level: 'error' }));
const { db } = sampler.context;

async function ask(path, body) {
  const reply = await fetch(sampler.url + path, {
    headers: { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json' },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  assert.ok(reply.ok, path);
  return reply.text();
}

const CALLS = {
  summary: '/v1/summary',
  backlog: '/v1/backlog',
  metrics: '/metrics',
  'list by verdict': '/v1/domains?verdict=unknown',
  'search: no match': '/v1/domains?keyword=nowhere',
  'search: no match, one letter': '/v1/domains?keyword=q',
  'search: no match, of common parts': '/v1/domains?keyword=testes',
  'search: rare': '/v1/domains?keyword=kobani',
  'search: 1 in 100': '/v1/domains?keyword=shop',
  'search: 1 in 100, by verdict': '/v1/domains?keyword=shop&verdict=unknown',
  'search: common, two letters': '/v1/domains?keyword=ka',
  'search: common, late in the order': '/v1/domains?keyword=www',
  'tasks: no match': '/v1/tasks?keyword=nowhere',
  'tasks: 1 in 100, queued': '/v1/tasks?keyword=shop&state=queued',
  'tasks: common, running': '/v1/tasks?keyword=test&state=running',
};

try {
  assert.equal((await db.query('SELECT FROM sampler.domain_rule LIMIT 1')).length, 0, 'The database must be empty');
  const results = {};
  let stored = 0;
  for (const size of [SMALL, SMALL * 10]) {
    (results['building the indexes, once'] ??= []).push([await grow(db, stored, size)]);
    stored = size;
    assert.equal(JSON.parse(await ask('/v1/summary')).domain_count, size);
    const names = await db.query(sql`
      SELECT domain FROM generate_series(0, ${size - 1}::int, ${Math.floor(size / (2 * REQUESTS))}::int) AS n, LATERAL ${NAME}`);
    for (const [name, path] of Object.entries({ lookup: null, ...CALLS })) {
      const times = [];
      for (const { domain } of names) times.push(await timed(() => ask(path ?? `/v1/domains/${domain}`)));
      // The first half warms up.
      (results[name] ??= []).push(times.slice(REQUESTS));
    }
    const domains = Array.from({ length: MAX_DOMAINS }, (_, index) => `${(index * 7919 + size).toString(36)}-new.test`);
    (results['submitting 10,000, once'] ??= []).push([await timed(() => ask('/v1/domains', { domains }))]);
  }
  const figures = (times) => `${median(times).toFixed(1)} / ${quantile(times, 1).toFixed(1)}`;
  console.log(`${machine()}, ${databaseUrl ? 'Postgres' : 'PGlite'}. Milliseconds: median / slowest`);
  console.table(
    Object.entries(results).map(([call, [small, large]]) => ({
      call,
      [`at ${SMALL}`]: figures(small),
      [`at ${SMALL * 10}`]: figures(large),
      ratio: (median(large) / median(small)).toFixed(2),
    })),
  );
  console.log(await ask('/v1/backlog'));
} finally {
  await sampler.stop();
  downloader.close().closeAllConnections();
  rmSync(dataDir, { recursive: true, force: true });
}
