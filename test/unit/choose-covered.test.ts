import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseCovered } from '../../budget/suggestions/plan.ts';
import { writesOf } from '../support/writes.ts';

const SEED = Number(process.env.TEST_SEED ?? 20260310);
const IDS = [...'abcdefg'];

const setsOf = (videos) =>
  Object.entries(videos).map(([ids, videoCount]) => ({ writers: [...ids].map((id) => IDS.indexOf(id)), videoCount }));
const writtenBy = (sets, writer) =>
  sets.flatMap(({ writers, videoCount }, set) =>
    writers.includes(writer) ? Array.from({ length: videoCount }, (_, video) => [set * 1000 + video, 0]) : [],
  );
const writesIn = (sets) => writesOf(IDS.map((id, writer) => [id, writtenBy(sets, writer)]));
const choose = (writes, running, stopped = []) =>
  chooseCovered({
    writes,
    running: new Set(running),
    stopped: new Set(stopped),
    candidates: [...running],
  });

test.each([
  ['of two that only cover each other, one', { ab: 50 }, 'ab', '', 'a'],
  ['at 95%', { a: 1, ab: 19, b: 50 }, 'ab', '', 'a'],
  ['not under it', { a: 2, ab: 37, b: 50 }, 'ab', '', ''],
  ['not on few videos', { ab: 19 }, 'ab', '', ''],
  ['not by a stopped source', { ab: 50 }, 'a', 'b', ''],
  ['not by a source that is gone', { ab: 50 }, 'a', '', ''],
  ['not a cover that a chosen source relies on', { ab: 20, bc: 900, c: 900 }, 'abc', '', 'a'],
  ['nor once that source is paused', { ab: 20, bc: 900, c: 900 }, 'bc', 'a', ''],
])('chooses %s', async (_, videos, running, stopped, chosen) => {
  expect(choose(await writesIn(setsOf(videos)), running, stopped).join('')).toBe(chosen);
});

test('pausing any of the chosen loses only what each alone wrote, and leaves the other choices as they were', async () => {
  const set = fc.record({
    writers: fc.subarray([...IDS.keys()], { minLength: 1 }),
    videoCount: fc.constantFrom(1, 1, 2, 30, 200),
  });
  const roles = fc.array(fc.constantFrom('runs', 'runs', 'runs', 'runs', 'stopped', 'gone'), { minLength: 7 });
  let withLoss = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(set, { maxLength: 14 }), roles, fc.subarray(IDS), async (sets, roleOf, clicked) => {
      const [running, stopped] = ['runs', 'stopped'].map((role) => IDS.filter((_, index) => roleOf[index] === role));
      const videosOf = (ids) =>
        sets.reduce((sum, set) => sum + set.writers.some((writer) => ids.includes(IDS[writer])) * set.videoCount, 0);
      const runningWithout = (ids) => running.filter((id) => !ids.includes(id));
      const lostWithout = (ids) => videosOf(running) - videosOf(runningWithout(ids));

      const writes = await writesIn(sets);
      const chosen = choose(writes, running, stopped);
      for (const id of chosen) expect(20 * lostWithout([id])).toBeLessThanOrEqual(videosOf([id]));
      expect(lostWithout(chosen)).toBe(chosen.reduce((sum, id) => sum + lostWithout([id]), 0));
      const paused = chosen.filter((id) => clicked.includes(id));
      expect(choose(writes, runningWithout(paused), [...stopped, ...paused])).toEqual(
        chosen.filter((id) => !paused.includes(id)),
      );
      if (chosen.length > 1 && lostWithout(chosen) > 0) withLoss++;
    }),
    { seed: SEED, numRuns: 2000 },
  );
  expect(withLoss).toBeGreaterThan(20);
});
