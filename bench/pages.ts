// Each page at 50 million fact rows: beside plain SQL on the facts, and beside itself at a tenth of the history.
// Requests are sent together, as a browser does, and no answer is cached. Beside plain SQL stand the requests that
// give the same figures; beside the shorter history, all of the page's.
import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { businessDayOf } from '../core/calendar.ts';
import { candidate, candidates, ndjson, report } from '../test/support/reports.ts';
import { deleteExpiredSteps, expireSteps } from '../warehouse/maintenance/step-retention.ts';
import { HISTORIES, prepareHistories, serve, withStores } from './pages/histories.ts';
import { PAGES, parametersOf } from './pages/pages.ts';
import { ask, inTurns } from './pages/requests.ts';
import { median, timed } from './support/measure.ts';

const PLAIN_REPEATS = 3;
const FACT_TABLES = ['candidate_fact', 'step_fact', 'write_fact'];

/** The busiest source of the last days and its package, and the videos that most runs fetched. */
async function chooseSubject({ clickhouse }) {
  const sources = await clickhouse.query(
    `SELECT package_id, source_type, source_id FROM run_total WHERE business_day > today() - 6
     GROUP BY ALL ORDER BY count() DESC, source_id`,
  );
  const popular = await clickhouse.query(
    'SELECT asset_key, any(url) AS url FROM candidate_fact GROUP BY asset_key ORDER BY count() DESC, asset_key LIMIT 1000',
  );
  const { package_id, source_id } = sources[0];
  const path = `/strategy-packages/${package_id}`;
  const subject = { package_id, source_id, path, asset_key: popular[0].asset_key, to: businessDayOf(Date.now()) };
  return { subject, reporter: sources.at(-1), popular };
}

/** A run of 50 videos, of which 15 are written: 10 new ones and 5 that are already popular. */
async function reportUntilVisible(server, source, popular) {
  const [at, first] = [Date.now(), randomInt(1e9)];
  const known = popular.map(({ url }, index) => ({ ...candidate(first + 50 + index, 4, at), url }));
  const run = report(source, at, {
    candidates: [...candidates(first, 35, 1, at), ...candidates(first + 35, 10, 4, at), ...known],
  });
  const foldedAt = async () => (await server.get(`/strategy-packages/${source.package_id}/metrics`)).updated_at;
  // Otherwise these reports would be a trickle, which the reader lets gather.
  await server.sync();
  const before = await foldedAt();
  return timed(async () => {
    await server.ok('POST', '/worker/reports', ndjson([run]));
    while ((await foldedAt()) === before) await sleep(10);
  });
}

async function readFigures(server, page, requests) {
  let answers = await ask(server, requests);
  if (page.agree?.(answers) === false) answers = await ask(server, requests);
  return { figures: page.shown(answers), until: Date.parse(answers[0].compare?.until) || 0 };
}

async function measureServers(folders, chosenPages) {
  const { subject, reporter, popular } = await withStores(folders.usual, chooseSubject);
  const servers = [];
  try {
    for (const folder of [folders.usual, folders.tenfold]) servers.push(await serve(folder));
    for (const server of servers) await server.sync();
    // First, so that pages meet the small unmerged parts that a live warehouse always has.
    const oneMore = await inTurns(servers, (server, turn) =>
      reportUntilVisible(server, reporter, popular.slice(-5 * (turn + 1)).slice(0, 5)),
    );
    const pages = [];
    for (const page of chosenPages) {
      const parameters = parametersOf(page, subject);
      const [requests, others] = [page.requests(parameters), page.others?.(parameters) ?? []];
      const timeOf = (asked) => inTurns(servers, (server) => timed(() => ask(server, asked)));
      const whole = await timeOf([...requests, ...others]);
      const ofFigures = (others.length > 0 ? await timeOf(requests) : whole).tenfold;
      const { figures, until } = await readFigures(servers[1], page, requests);
      pages.push({ ...page, ...whole, ofFigures, figures, parameters: { ...parameters, until } });
    }
    return { oneMore, pages };
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

const inAnyOrder = (tables) => tables.map((rows) => rows.map((row) => JSON.stringify(row)).sort());

/** Straight on the engine, with no HTTP and no other work. */
async function timePlainSql(clickhouse, page, how) {
  const times = [];
  while (times.length < PLAIN_REPEATS) {
    const tables = [];
    const time = await timed(async () => {
      for (const sql of page.plain(how)) {
        const found = sql.includes('{found:') ? tables[0].map(([id]) => String(id)) : [];
        tables.push((await clickhouse.query(sql, { ...page.parameters, found })).map(Object.values));
      }
    });
    assert.ok(
      tables.every((rows) => rows.length > 0),
      `${page.name}: there is nothing to compare`,
    );
    assert.deepEqual(inAnyOrder(page.figures), inAnyOrder(page.fromPlain?.(tables) ?? tables));
    times.push(time);
  }
  return median(times);
}

async function readSizes(clickhouse) {
  const tables = await clickhouse.query(
    `SELECT table, sum(rows) AS rows, sum(bytes_on_disk) AS bytes FROM system.parts
     WHERE active AND database = currentDatabase() GROUP BY table ORDER BY bytes DESC`,
  );
  const sum = (some, name) => some.reduce((total, table) => total + table[name], 0);
  const facts = sum(
    tables.filter(({ table }) => FACT_TABLES.includes(table)),
    'rows',
  );
  return { tables, facts, bytes: sum(tables, 'bytes') };
}

function printSizes({ tables, facts }) {
  console.log(`${facts.toLocaleString('en')} fact rows in ${HISTORIES.busy.days.tenfold} days. Bytes a fact row:`);
  const shares = tables.map(({ table, bytes }) => [table, bytes / facts]).filter(([, share]) => share >= 0.05);
  console.log(shares.map(([table, share]) => `${table} ${share.toFixed(1)}`).join(', '));
}

async function besidePlainSql({ clickhouse }, pages) {
  const rows = [];
  for (const page of pages) {
    const [ours, baseline] = [page.ofFigures, await timePlainSql(clickhouse, page, { isTuned: false })];
    const tuned = await timePlainSql(clickhouse, page, { isTuned: true });
    console.log(`${page.name}: hand-tuned SQL takes ${Math.round(tuned)} ms, ${(tuned / ours).toFixed(1)}× ours`);
    rows.push({
      work: `${page.name}, beside plain SQL`,
      ours,
      baseline,
      unit: 'ms',
      ratio: baseline / ours,
      target: '≥ 20×',
    });
  }
  const sizes = await readSizes(clickhouse);
  printSizes(sizes);
  return [...rows, { work: 'disk a fact row, all tables', ours: sizes.bytes / sizes.facts, unit: 'bytes' }];
}

/** On a copy, since expiry is for good. Both figures are by the fact rows that there were before. */
async function expireAllSteps(folder) {
  const copy = `${folder}-expired`;
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
  try {
    return await withStores(copy, async (stores) => {
      const before = await readSizes(stores.clickhouse);
      await expireSteps(stores, -1);
      while (!(await deleteExpiredSteps(stores.clickhouse))) await sleep(500);
      const [ours, baseline] = [await readSizes(stores.clickhouse), before].map(({ bytes }) => bytes / before.facts);
      return { work: 'disk a fact row once steps expire', ours, baseline, unit: 'bytes', ratio: ours / baseline };
    });
  } finally {
    rmSync(copy, { recursive: true });
  }
}

const besideUsual = ({ name, usual, tenfold }) => ({
  work: `${name}, at 10× the history`,
  ours: tenfold,
  baseline: usual,
  unit: 'ms',
  ratio: tenfold / usual,
  target: '≤ 1.5×',
});

export async function measure({ scale, keep, only }) {
  const chosen = PAGES.filter(({ name }) => !only || only.some((word) => name.includes(word)));
  if (chosen.length === 0) throw new Error(`--only takes a word of: ${PAGES.map(({ name }) => name).join('; ')}.`);
  const farBack = chosen.filter((page) => page.days);
  const root = keep ?? mkdtempSync(join(tmpdir(), 'crawlbook-pages-'));
  try {
    const folders = await prepareHistories(root, 'busy', scale);
    const { oneMore, pages } = await measureServers(folders, chosen);
    const rows = await withStores(folders.tenfold, (stores) => besidePlainSql(stores, pages));
    if (!only) rows.push(await expireAllSteps(folders.usual));
    const long = farBack.length > 0 && (await measureServers(await prepareHistories(root, 'long', scale), farBack));
    const compared = [...pages.filter((page) => !page.days), ...(long ? long.pages : [])];
    return [...rows, ...[...compared, { name: 'one more report', ...oneMore }].map(besideUsual)];
  } finally {
    if (!keep) rmSync(root, { recursive: true, force: true });
  }
}
