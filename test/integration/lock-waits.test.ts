import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { lockPackage } from '../../catalog/packages/read-packages.ts';
import { callers } from '../../infra/postgres/locks.ts';
import { waitAWhile } from '../../ingest/backlog.ts';
import { assignItems } from '../../ingest/queues/work-queue.ts';
import { lockSchedules } from '../../scheduler/schedule-lock.ts';
import { runAnalystQuery } from '../../warehouse/analyst/run-query.ts';
import { draftPackage, publishedPackage } from '../support/packages.ts';
import { candidates, ndjson, report, send } from '../support/reports.ts';
import { schedulingOf } from '../support/scheduling.ts';
import { ADMIN_TOKEN, useService } from '../support/service.ts';

const service = useService();
const { lease, yielding, deliver } = schedulingOf(service);
const PATIENCE = { timeout: 60_000 };
const MORE_THAN_THE_POOL = 25;

/** As a long import does. */
const whileHolding = (lock, work) =>
  service.context.db.transaction(async (tx) => {
    await lock(tx);
    await work(tx);
  });
const lockOf = (pack) => (tx) => lockPackage(tx, pack.id);
const many = (send) => Promise.all(Array.from({ length: MORE_THAN_THE_POOL }, (_, index) => send(index)));
const actor = { name: 'leaver' };
const newCaller = () => ({ left: new AbortController().signal, isPatient: false });
const readiness = async () => (await fetch(`${service.url}/readyz`)).status;

/** Resolves once the server has the request, to a function that resolves once it has seen the client leave. */
async function sendAndWait(method, path, body) {
  const client = new AbortController();
  const arrived = once(service.app.server, 'request');
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}`, 'content-type': 'application/json' };
  const request = { method, headers, body: JSON.stringify(body), signal: client.signal };
  fetch(`${service.url}/api/v1${path}`, request).catch(() => undefined);
  const [incoming, response] = await arrived;
  if (!incoming.readableEnded) await once(incoming, 'end');
  const closed = once(response, 'close');
  return () => (client.abort(), closed);
}

test('behind a long change the service is ready, and edits whose clients left are not made', async () => {
  const pack = await draftPackage(service);
  await whileHolding(lockOf(pack), async () => {
    const leavers = [];
    while (leavers.length < 10) leavers.push(await sendAndWait('PATCH', pack.path, { owner: 'gone' }));
    await expect.poll(readiness).toBe(200);
    await Promise.all(leavers.map((leave) => leave()));
  });
  expect(await service.ok('PATCH', pack.path, { description: 'Later' })).toMatchObject({ owner: 'ops' });
});

test('edits that meet only for a moment are all made', async () => {
  const pack = await draftPackage(service);
  const before = await service.get(pack.path);
  await Promise.all(['a', 'b', 'c', 'd'].map((owner) => service.ok('PATCH', pack.path, { owner })));
  expect((await service.get(pack.path)).draft_revision).toBe(before.draft_revision + 4);
});

describe('when the client leaves while another change is being saved', () => {
  async function afterLeaving(work) {
    let outcome;
    await whileHolding(lockSchedules, async () => {
      outcome = Promise.allSettled([callers.run({ left: AbortSignal.abort(), isPatient: false }, work)]);
      await setImmediate();
    });
    return (await outcome)[0];
  }

  test('its SQL query is audited', async () => {
    await afterLeaving(() => runAnalystQuery(service.context, actor, { query: 'DROP VIEW source' }, () => true));
    const audited = await service.context.db.query("SELECT action FROM operation_audit WHERE actor = 'leaver'");
    expect(audited).toEqual([{ action: 'sql.query' }]);
  });

  test('the work that follows an undo goes on', async () => {
    const finish = () => service.context.db.transaction(async () => undefined);
    expect(await afterLeaving(() => waitAWhile(finish))).toEqual({ status: 'fulfilled', value: true });
  });
});

// The embedded database makes one change at a time, so nothing there waits on a connection.
describe.runIf(process.env.TEST_ADAPTERS === 'servers')('on a Postgres server', () => {
  const lockWaits = async () =>
    (
      await service.context.db.query(
        "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
      )
    ).length;

  test('edits of a busy package are told so, while crawlers, readers and other packages go on', async () => {
    const pack = await publishedPackage(service, { queries: [{ text: 'once', period: 0 }] });
    const other = await draftPackage(service);
    await whileHolding(lockOf(pack), async () => {
      const edits = many((index) => service.call('PATCH', pack.path, { owner: `owner ${index}` }));
      const [task] = await lease();
      await deliver(yielding(task, 1));
      await service.sync();
      await service.ok('PATCH', other.path, { owner: 'free' });
      await expect.poll(readiness).toBe(200);
      for (const { status, headers, body } of await edits)
        expect([status, body.error.code, headers.get('retry-after')]).toEqual([409, 'PACKAGE_BUSY', '5']);
      expect((await edits)[0].body.error.details).toEqual({ package_id: pack.id, package_name: expect.any(String) });
    });
    await expect
      .poll(() => service.sync().then(() => service.get(pack.path)), PATIENCE)
      .toMatchObject({
        status: 'completed',
        owner: 'ops',
      });
  });

  test('two changes of one package that count its schedules do not wait for each other', async () => {
    const pack = await publishedPackage(service, { queries: ['first', 'second', 'third'] });
    const pause = (db, { source_id }) =>
      db.query({ text: "UPDATE schedule_policy SET status = 'paused' WHERE source_id = $1", values: [source_id] });
    const countActive = async () => (await service.get('/overview')).active_query_count;
    const before = await countActive();
    await whileHolding(
      (tx) => pause(tx, pack.sources[0]),
      async () => {
        await pause(service.context.db, pack.sources[1]);
        expect(await countActive()).toBe(before - 1);
      },
    );
    expect(await countActive()).toBe(before - 2);
    await service.ok('POST', `${pack.path}/pause`, { confirm: true });
    const rows = { text: 'SELECT FROM schedule_count WHERE package_id = $1', values: [pack.id] };
    expect(await service.context.db.query(rows)).toEqual([]);
  });

  test('changes that wait for any other lock leave connections free, and give up', async () => {
    const { webhook_id } = await service.ok('POST', '/webhooks', { name: 'x', format: 'slack', url: service.url });
    const lockWebhook = (tx) => tx.query('SELECT FROM webhook FOR UPDATE');
    await whileHolding(lockWebhook, async () => {
      const edits = many(() => service.call('PATCH', `/webhooks/${webhook_id}`, { name: 'y' }));
      await expect.poll(lockWaits, PATIENCE).toBeGreaterThanOrEqual(6);
      expect([await lease(), await readiness()]).toEqual([[], 200]);
      for (const { status, body } of await edits) expect([status, body.error.code]).toEqual([409, 'DATABASE_BUSY']);
    });
    await service.ok('DELETE', `/webhooks/${webhook_id}`);
  });

  async function whileSixChangesRun(work) {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const hold = vi.fn(() => released);
    const holders = Array.from({ length: 6 }, () =>
      callers.run(newCaller(), () => service.context.db.transaction(hold)),
    );
    await vi.waitFor(() => expect(hold).toHaveBeenCalledTimes(6), PATIENCE);
    return work().finally(() => (release(), Promise.all(holders)));
  }
  function strayReport() {
    const now = service.clock.now().getTime();
    return report({ source_type: 'query', source_id: 'old' }, now, { candidates: candidates(0, 2, 0, now) });
  }

  test('SQL and backfills go on while a further change is refused', async () => {
    const pack = await draftPackage(service);
    const answers = await whileSixChangesRun(() =>
      Promise.all([
        service.call('POST', '/sql', { query: 'SELECT count() FROM source' }),
        service.call('POST', '/backfills?reason=old', ndjson([strayReport()])),
        service.call('PATCH', pack.path, { owner: 'seventh' }),
      ]),
    );
    expect(answers.map(({ status }) => status)).toEqual([200, 202, 409]);
  });

  test('an assignment that is stored comes to count, however busy the database gets', async () => {
    const pack = await publishedPackage(service, { queries: ['assigned'] });
    await service.ok('POST', `${pack.path}/pause`, { confirm: true });
    const stray = strayReport();
    await send(service, stray);
    const { log } = service.context;
    // The ping stands for the write of a log that is kept in Postgres.
    const append = (messages) => whileSixChangesRun(() => service.context.db.ping().then(() => log.append(messages)));
    const request = { queue: 'unassigned', filter: { run_id: stray.run_id }, source_id: pack.sources[0].source_id };
    await callers.run(newCaller(), () => assignItems({ ...service.context, log: { ...log, append } }, actor, request));
    await service.sync();
    expect((await service.get(`${pack.path}/metrics`)).candidate_count).toBe(2);
  });

  test('a wait in Postgres ends because its client left', async () => {
    const client = new AbortController();
    const left = new Error('left');
    await whileHolding(lockSchedules, async () => {
      const change = () => service.context.db.transaction((tx) => (client.abort(left), lockSchedules(tx)));
      await expect(callers.run({ left: client.signal, isPatient: false }, change)).rejects.toBe(left);
    });
  });

  test('a crawler waits out a change of schedules that an operator gives up on', async () => {
    const pack = await publishedPackage(service, { queries: ['patient'] });
    let leased;
    await whileHolding(lockSchedules, async () => {
      leased = lease();
      expect((await service.call('POST', `${pack.path}/pause`, { confirm: true })).body.error.code).toBe(
        'DATABASE_BUSY',
      );
    });
    expect(await leased).toHaveLength(1);
  });

  test("requests that hold many named locks leave connections for the log's readers", async () => {
    const { db } = service.context;
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const holders = many((index) => callers.run(newCaller(), () => db.exclusive(`batch ${index}`, () => released)));
    expect(await db.exclusive('a reader', async () => 'read').finally(release)).toBe('read');
    await holders;
  });
});
