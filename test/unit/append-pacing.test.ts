import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { paceAppends } from '../../src/storage/append-pacing.ts';

const MEGABYTE = 1024 * 1024;
const isHeld = (append) => Promise.race([append.then(() => false), tick(true)]);

test.for(['resolve', 'reject'])('a writer waits only at 64 MB ahead, until the waits for readers %s', async (end) => {
  const waits = [];
  const pace = paceAppends(() => new Promise((resolve, reject) => waits.push({ resolve, reject })));
  expect(await isHeld(pace(32 * MEGABYTE))).toBe(false);
  expect(await isHeld(pace(31 * MEGABYTE))).toBe(false);
  const append = pace(MEGABYTE);
  expect(await isHeld(append)).toBe(true);
  waits[0][end]();
  expect(await isHeld(append)).toBe(false);
});
