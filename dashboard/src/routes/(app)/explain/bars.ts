// Which parts get a bar of their own, and where each bar lies.
import { sumOf } from '../../../../../core/collections.ts';

const MOST_LARGE = 6;
/** Of the largest part. */
const LEAST_LARGE_SHARE = 0.1;
/** Of the width: what is left of the totals' bars when they are cut short. */
const STUB = 0.2;

interface Part {
  change: number;
}

export const sumChanges = (parts: Part[]): number => sumOf(parts, ({ change }) => change);

/** Takes parts that are largest first. A single small part counts as large, since gathering it saves nothing. */
export function splitBySize<One extends Part>(parts: One[]): { large: One[]; small: One[] } {
  const least = Math.abs(parts[0]?.change ?? 0) * LEAST_LARGE_SHARE;
  const { length } = parts.slice(0, MOST_LARGE).filter(({ change }) => Math.abs(change) >= least);
  const end = length === parts.length - 1 ? parts.length : length;
  return { large: parts.slice(0, end), small: parts.slice(end) };
}

export interface Step {
  from: number;
  to: number;
}

/** Each part starts where the one before it ended. */
export function stepsOf<One extends Part>(start: number, parts: One[]): (One & Step)[] {
  let level = start;
  return parts.map((part) => ({ ...part, from: level, to: (level += part.change) }));
}

/** Places a level between 0 and 1. The scale starts at zero, unless the totals would then dwarf the parts. */
export function scaleOf(levels: number[]): { origin: number; at: (level: number) => number } {
  const [low, high] = [Math.min(...levels), Math.max(...levels, 1)];
  const isDwarfed = low > high / 2 && low < high;
  const origin = isDwarfed ? low - ((high - low) * STUB) / (1 - STUB) : Math.min(low, 0);
  return { origin, at: (level) => (level - origin) / (high - origin) };
}
