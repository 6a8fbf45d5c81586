import { PLATFORM_DESCRIPTORS } from '$core/platforms/index';
import { PLATFORMS } from '$core/vocabulary';
import { Palette } from './palette';

export const packagePalette = new Palette('packages');
export const categoryPalette = new Palette('categories');

export const FETCHED_COLOR = 'var(--series-0)';
export const INGESTED_COLOR = 'var(--series-1)';

/** In the order in which they are stacked, which is that of the palette. */
export const PLATFORM_COLORS = PLATFORMS.map(
  (platform) => [platform, PLATFORM_DESCRIPTORS[platform].color] as const,
).sort(([, a], [, b]) => a.localeCompare(b));
