import fc from 'fast-check';
import { SEED } from './load.ts';

const ROUNDS = Number(process.env.TEST_ROUNDS ?? 1);
let draws = 0;

/** A seeded moment to strike for each of `TEST_ROUNDS` rounds: a step up to `steps`, and a delay up to `mostMs`. */
export const rounds = (steps, mostMs = 10) =>
  fc
    .sample(fc.record({ step: fc.integer({ min: 1, max: steps }), lateMs: fc.nat(mostMs) }), {
      // Neighbouring seeds would begin with much the same numbers.
      seed: SEED ^ Math.imul(++draws, 0x9e3779b1),
      numRuns: ROUNDS,
      unbiased: true,
    })
    .map((moment, round) => ({ ...moment, round }));
