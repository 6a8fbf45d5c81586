import fc from 'fast-check';
import { expect } from 'vitest';
import { SEED } from './load.ts';

const ROUNDS = Number(process.env.TEST_ROUNDS ?? 1);
const draws = new Map();

/** Counted for each file, since files share a process in no fixed order. */
function nextDraw() {
  const { testPath } = expect.getState();
  return draws.set(testPath, (draws.get(testPath) ?? 0) + 1).get(testPath);
}

/** A seeded moment to strike for each of `TEST_ROUNDS` rounds: a step up to `steps`, and a delay up to `mostMs`. */
export const rounds = (steps, mostMs = 10) =>
  fc
    .sample(fc.record({ step: fc.integer({ min: 1, max: steps }), lateMs: fc.nat(mostMs) }), {
      // Neighbouring seeds would begin with much the same numbers.
      seed: SEED ^ Math.imul(nextDraw(), 0x9e3779b1),
      numRuns: ROUNDS,
      unbiased: true,
    })
    .map((moment, round) => ({ ...moment, round }));
