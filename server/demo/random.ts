import { createHash } from 'node:crypto';

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** The same parts give the same numbers, whatever else was drawn before. */
export function randomOf(...parts: (string | number)[]): Random {
  const key = JSON.stringify(parts);
  let block = Buffer.alloc(0);
  let offset = 0;
  let blocks = 0;
  return () => {
    if (offset + 6 > block.length) [block, offset] = [createHash('sha512').update(`${blocks++}${key}`).digest(), 0];
    offset += 6;
    return block.readUIntBE(offset - 6, 6) / 2 ** 48;
  };
}

export const pick = <Item>(random: Random, items: readonly [Item, ...Item[]]): Item =>
  items[Math.floor(random() * items.length)] ?? items[0];

export const between = (random: Random, low: number, high: number): number => Math.round(low + random() * (high - low));
