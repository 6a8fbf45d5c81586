import { once } from 'node:events';
import { request } from 'node:http';
import { beforeAll, describe, expect, it } from 'vitest';
import { MINUTE } from '../../core/clock.ts';
import { publishedPackage } from '../support/packages.ts';
import { candidate, candidates, ndjson, report, send } from '../support/reports.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

const service = useService();
const now = () => service.clock.now().getTime();
let pack;
let other;
const run = (overrides) => report(pack.sources[0], now(), { candidates: [candidate(1, 4, now())], ...overrides });
const fetched = async () => (await service.get(`${pack.path}/metrics`)).candidate_count;

beforeAll(async () => {
  pack = await publishedPackage(service, { queries: ['dunks'] });
  other = await publishedPackage(service, { queries: ['goals'] });
});

describe('a malformed request', () => {
  it('names the line and field, and none of it is stored', async () => {
    const before = await fetched();
    const bad = run({ candidates: [{ ...candidate(1, 0, now()), steps: [{ stage: 'guessed' }] }] });
    const reply = await service.call('POST', '/worker/reports', `${ndjson([run()])}\r\n\r\n${ndjson([bad])}`);
    expect(reply.status).toBe(400);
    expect(reply.body.error.details).toMatchObject({ line: 3, field: 'candidates[0].steps[0].stage' });
    await service.sync();
    expect(await fetched()).toBe(before);
  });

  it.each([
    ['revision', { revision: 0 }],
    ['started_at', { started_at: '2026-03-10T12:00:00' }],
    ['run_id', { run_id: 'x'.repeat(129) }],
    ['error_code', { status: 'failed' }],
    ['candidates', { candidates: undefined }],
    ['candidates[1].candidate_id', { candidates: [candidate(1, 0, 0), candidate(1, 0, 0)] }],
  ])('with a bad %s is refused', async (field, overrides) => {
    const reply = await service.call('POST', '/worker/reports', run(overrides));
    expect([reply.status, reply.body.error.details.field]).toEqual([400, field]);
  });

  it.each([
    ['candidates', () => ({ candidates: candidates(0, 5001, 0, 0) })],
    ['bytes', () => ({ error_code: 'x'.repeat(8 * 1024 * 1024) })],
  ])('with too many %s is 413', async (_, overrides) => {
    expect((await service.call('POST', '/worker/reports', run(overrides()))).status).toBe(413);
  });
});

describe('a report that cannot be counted', () => {
  const written = () => candidate(2, 4, now());
  it.each([
    ['quality', 'STAGE_SKIPPED', () => ({ candidates: [{ ...written(), steps: written().steps.slice(1) }] })],
    ['quality', 'NO_CONTENT_URL', () => ({ candidates: [{ ...written(), url: 'https://www.youtube.com/results' }] })],
    ['quality', 'COUNTS_GROW', () => ({ candidates: null, counts: { candidate_count: 1, asset_write_count: 2 } })],
    ['quality', 'STARTS_IN_FUTURE', () => ({ started_at: new Date(now() + 6 * MINUTE).toISOString() })],
    ['quality', 'TIME_OUT_OF_RANGE', () => ({ started_at: '0001-01-01T00:00:00Z' })],
    ['unassigned', 'NO_PACKAGE', () => ({ package_id: undefined })],
    ['unassigned', 'UNKNOWN_SOURCE', () => ({ source_id: 'nobody' })],
    ['unassigned', 'SOURCE_OF_OTHER_PACKAGE', () => ({ source_id: other.sources[0].source_id })],
  ])('is held once in the %s queue as %s', async (queue, reason_code, overrides) => {
    const before = await fetched();
    const bad = run(overrides());
    await send(service, bad, bad);
    const held = (await service.list(`/${queue}-queue`)).filter((item) => item.run_id === bad.run_id);
    expect(held).toMatchObject([{ revision: 1, reason_code }]);
    expect(await fetched()).toBe(before);
  });

  it('because its revision was counted with other content leaves the first in place', async () => {
    const before = await fetched();
    const first = run();
    await send(service, first);
    const respelt = { ...first, started_at: '2026-03-10T12:00:00+08:00' };
    await send(service, respelt, { ...first, candidates: candidates(0, 9, 0, now()) });
    expect(await fetched()).toBe(before + 1);
    const held = (await service.list('/quality-queue')).filter((item) => item.run_id === first.run_id);
    expect(held).toMatchObject([{ reason_code: 'REVISION_CONFLICT' }]);
  });
});

describe('messages written straight to the log', () => {
  it('are counted, past a malformed one that is kept aside', async () => {
    const before = await fetched();
    const good = run();
    await service.context.log.append([
      { key: 'junk', value: Buffer.from([0xff, 0x00, 0x7b]), headers: { 'crawlbook-received-at': 'never' } },
      { key: good.run_id, value: Buffer.from(JSON.stringify(good)), headers: {} },
    ]);
    await service.sync();
    expect(await fetched()).toBe(before + 1);
    expect((await service.list('/quality-queue'))[0]).toMatchObject({ run_id: null, reason_code: 'MALFORMED' });
  });
});

describe('awkward text', () => {
  it('is counted, and ids that differ only in it stay apart', async () => {
    const before = await fetched();
    const awkward = ['\0', '\ud800', '\ud801', "'\\{x:String}\n"];
    const items = awkward.map((text, video) => ({ ...candidate(video, 4, now()), candidate_id: text, title: text }));
    await send(service, ...awkward.map((run_id) => run({ run_id, candidates: items })));
    expect(await fetched()).toBe(before + 16);
  });
});

describe('extreme messages in one batch', () => {
  it('are each counted or held, and both readers go on', async () => {
    const huge = 'x\0\ud800'.repeat(20_000);
    const item = candidate(7, 4, now());
    const withStep = (step) => ({ candidates: [{ ...item, steps: item.steps.map((old) => ({ ...old, ...step })) }] });
    const reports = [
      { package_id: huge },
      { status: 'failed', error_code: huge },
      { run_id: '\0'.repeat(128), source_id: '\ud800'.repeat(128) },
      { revision: Number.MAX_SAFE_INTEGER },
      { revision: Number.MAX_SAFE_INTEGER, package_id: null },
      { revision: 1e300 },
      { started_at: '0000-01-01T00:00:00Z' },
      { started_at: '9999-12-31T23:59:59-23:59' },
      { finished_at: '9999-12-31T23:59:59Z' },
      { finished_at: '1901-01-01T00:00:00Z' },
      { candidates: undefined, counts: { candidate_count: 2 ** 31 - 1, asset_write_count: 2 ** 31 - 1 } },
      { candidates: [{ ...item, title: huge, author: huge, media_ref: huge, published_at: '1901-01-01T00:00:00Z' }] },
      { candidates: [{ ...candidate(8, 0, now()), url: huge }] },
      withStep({ processed_at: '1901-01-01T00:00:00Z' }),
      withStep({ processed_at: '2298-12-31T23:59:59.999999999Z' }),
      withStep({ retry_count: 2 ** 31 - 1, rule_id: huge, reason_code: huge }),
    ].map((overrides) => JSON.stringify(run(overrides)));
    const nested = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
    const texts = [...reports, '', ' ', 'null', nested, `${JSON.stringify(run()).slice(0, -1)},"extra":${nested}}`];
    // Only Kafka can carry NUL in a header.
    const odd = service.config.kafkaBrokers ? '\0' : '\n';
    const oddHeaders = [
      { 'crawlbook-actor': odd.repeat(300), 'crawlbook-reason': odd, 'crawlbook-batch-id': odd },
      {
        'crawlbook-origin': 'backfill',
        'crawlbook-batch-id': 'unknown',
        'crawlbook-received-at': '2199-12-31T23:59:59Z',
      },
    ];
    const messages = [
      ...texts.map((text) => ({ text, headers: {} })),
      ...oddHeaders.flatMap((headers) =>
        [run(), run({ package_id: null })].map((body) => ({ text: JSON.stringify(body), headers })),
      ),
    ];
    const kept = async () => {
      const [{ stored }] = await service.context.clickhouse.query('SELECT uniqExact(run_id) AS stored FROM report');
      return stored + (await service.list('/quality-queue')).length + (await service.list('/unassigned-queue')).length;
    };
    const before = await kept();
    await service.context.log.append(
      messages.map(({ text, headers }) => ({ key: 'k', value: Buffer.from(text), headers })),
    );
    await service.sync();
    expect(await kept()).toBe(before + messages.length);
  });
});

describe('reports that come too fast', () => {
  const MEGABYTE = 1024 * 1024;
  const post = (body) => service.call('POST', '/worker/reports', body);
  const padded = (body, bytes) => JSON.stringify(body).padEnd(bytes);

  /** Sends while a lock holds the warehouse up, until it is refused. All that was accepted must count afterwards. */
  async function expectRefusalWhileHolding(lock, nextBody, candidatesEach) {
    const before = await fetched();
    let accepted = 0;
    const refusal = await service.context.db.exclusive(lock, async () => {
      for (; accepted < 100; accepted++) {
        const reply = await post(nextBody());
        if (reply.status !== 202) return reply;
        if (lock === 'fold') await service.context.log.waitForReader('warehouse', AbortSignal.timeout(MINUTE));
      }
    });
    expect([refusal.status, refusal.body.error.code]).toEqual([429, 'WAREHOUSE_BUSY']);
    expect(refusal.headers.get('retry-after')).toBe('1');
    await service.sync();
    expect((await post(nextBody())).status).toBe(202);
    await service.sync();
    expect(await fetched()).toBe(before + (accepted + 1) * candidatesEach);
    return accepted;
  }

  it('are refused while the fold is behind', async () => {
    const counted = () => run({ candidates: null, counts: { candidate_count: 5000, asset_write_count: 0 } });
    const nextBody = () => ndjson(Array.from({ length: 30 }, counted)).padEnd(MEGABYTE);
    expect(await expectRefusalWhileHolding('fold', nextBody, 150_000)).toBe(2);
  });

  it('are refused while the table log is full, and never for what waits in Kafka', async () => {
    const nextBody = () => padded(run(), 7 * MEGABYTE);
    if (!service.config.kafkaBrokers) {
      expect(await expectRefusalWhileHolding('log reader warehouse', nextBody, 1)).toBe(7);
    } else {
      const reply = await post(nextBody());
      expect([reply.status, await service.context.db.query('SELECT FROM log_message')]).toEqual([202, []]);
    }
  });

  it('are refused while large uploads fill the memory, but for small ones, until those are given up', async () => {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, 'content-type': 'application/json' };
    const url = `${service.url}/api/v1/worker/reports`;
    const uploads = [1, 2, 3].map(() =>
      request(url, { method: 'POST', headers: { ...headers, 'content-length': 64 * MEGABYTE } }).on('error', () => {}),
    );
    for (const upload of uploads) upload.write('{');
    const large = padded(run(), 2 * MEGABYTE);
    const inChunks = () => fetch(url, { method: 'POST', headers, body: new Blob([large]).stream(), duplex: 'half' });

    const [refusal] = await Promise.any(uploads.map((upload) => once(upload, 'response')));
    expect(refusal.statusCode).toBe(429);
    expect((await post(large)).body.error.code).toBe('INTAKE_BUSY');
    for (let times = 0; times < 10; times++) expect((await inChunks()).status).toBe(429);
    expect((await post(run())).status).toBe(202);
    for (const upload of uploads) upload.destroy();
    await expect.poll(async () => (await post(large)).status, { timeout: MINUTE }).toBe(202);
    expect((await inChunks()).status).toBe(202);
  });
});
