import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { DAY, HOUR } from '../../../core/clock.ts';
import { expectFiguresOfModel, failedChecks } from '../expect-figures.ts';
import { historyOf } from '../histories.ts';
import { createFollower, expectLibraryOfModel, withFields } from '../library-model.ts';
import { publishedPackage } from '../packages.ts';
import { ndjson } from '../reports.ts';

export const SEED = Number(process.env.TEST_SEED ?? 20260310);

const REPORTS_IN_A_REQUEST = 8;
const SINGAPORE_OFFSET = 8 * HOUR;
const lastMidnight = (now) => now.getTime() - ((now.getTime() + SINGAPORE_OFFSET) % DAY);

/**
 * Publishes two packages, and acts as their crawlers. An acknowledged request is never sent again, so one that the
 * service then loses shows in the figures. Each method takes the service to talk to, by default this one.
 */
export async function createLoad(service, { mayLoseCursor = false } = {}) {
  const list = { queries: ['one', 'two'], accounts: [{ url: 'https://www.youtube.com/@three_q7' }] };
  const packs = [await publishedPackage(service, list), await publishedPackage(service, list)];
  const sources = packs.flatMap((pack) => pack.sources);
  const follower = createFollower({ mayLoseCursor });
  const waiting = [];
  let histories = 0;

  const load = {
    packs,
    acknowledged: [],
    /** Every answer but an acknowledgement, as the client gives it; `{ error }` where none came. */
    refusals: [],

    /** Queues a seeded history of new runs over the last three days: revised, repeated and shuffled. */
    add(runs = 12) {
      const number = ++histories;
      const shape = historyOf({ sources, midnight: lastMidnight(service.now()), runs, videos: 30 + 10 * number });
      const [history] = fc.sample(shape, { seed: SEED + number, numRuns: 1, unbiased: true });
      const reports = withFields(history, SEED + number).map((report) => ({
        ...report,
        run_id: `${report.run_id}/${number}`,
      }));
      while (reports.length > 0) waiting.push(reports.splice(0, REPORTS_IN_A_REQUEST));
    },

    /** Sends what is queued until a request fails, and says whether all was acknowledged. */
    async send(to = service) {
      for (let reports; (reports = waiting.shift());) {
        const reply = await to.call('POST', '/worker/reports', ndjson(reports)).catch((error) => ({ error }));
        if (reply.status === 202) {
          load.acknowledged.push(...reports);
          continue;
        }
        waiting.unshift(reports);
        load.refusals.push(reply);
        return false;
      }
      return true;
    },

    /** Keeps sending new histories, whatever the answers, until the function that it returns is called. */
    keepSending(to = service, pauseMs = 200) {
      let isStopped = false;
      const finished = (async () => {
        while (!isStopped) {
          if (waiting.length === 0) load.add(4);
          await load.send(to);
          await sleep(pauseMs);
        }
      })();
      return () => ((isStopped = true), finished);
    },

    /** How every fault ends: the unacknowledged is sent again, the figures and the library are the model's, and `verify` is clean. */
    async expectExact(to = service) {
      const patience = { timeout: 60_000, interval: 250 };
      await expect.poll(async () => (await load.send(to)) || load.refusals.at(-1), patience).toBe(true);
      await expect.poll(async () => (await to.call('POST', '/system/sync')).status, patience).toBe(200);
      await expectFiguresOfModel(to, packs, load.acknowledged, to.now());
      await expectLibraryOfModel(to, follower, load.acknowledged);
      expect(await failedChecks(to)).toEqual([]);
    },
  };
  return load;
}
