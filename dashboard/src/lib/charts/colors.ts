import type { Platform } from '$core/vocabulary';
import { Palette } from './palette';

export const packagePalette = new Palette('packages');
export const categoryPalette = new Palette('categories');

export const FETCHED_COLOR = 'var(--series-0)';
export const INGESTED_COLOR = 'var(--series-1)';

/** In the order in which they are stacked. */
export const PLATFORM_COLORS: [Platform, string][] = [
  ['tiktok', 'var(--series-1)'],
  ['youtube', 'var(--series-3)'],
  ['instagram', 'var(--series-5)'],
];
