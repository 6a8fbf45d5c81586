import { expect, test } from 'vitest';
import { scaleOf, splitBySize, stepsOf, sumChanges } from '../../dashboard/src/routes/(app)/explain/bars.ts';

const partsOf = (changes) => changes.map((change) => ({ change }));

test.each([
  [[], 0],
  [[-251, 30, -24, 3], 2],
  [[-251, 3], 2],
  [[9, -9, 8, 8, -7, 7, 6, 6], 6],
])('of the parts %j, %i are large, and the steps lead from the first total to the last', (changes, count) => {
  const { large, small } = splitBySize(partsOf(changes));
  expect(large).toHaveLength(count);
  expect([...large, ...small]).toEqual(partsOf(changes));
  const levels = [300, ...stepsOf(300, large).map(({ to }) => to)];
  expect(stepsOf(300, large).map(({ from }) => from)).toEqual(levels.slice(0, -1));
  expect(levels.at(-1) + sumChanges(small)).toBe(changes.reduce((level, change) => level + change, 300));
});

test.each([
  [[267, 2], 0],
  [[0, 0], 0],
  [[5, 5], 0],
  [[10, -30, 20], -30],
  [[100_000, 99_920, 99_960], 99_900],
])('the scale of %j starts at %i, and holds every level', (levels, origin) => {
  const scale = scaleOf(levels);
  expect(scale.origin).toBeCloseTo(origin);
  expect(levels.map(scale.at).filter((place) => !(place >= 0 && place <= 1))).toEqual([]);
});
