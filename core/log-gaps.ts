import type { LogGap } from './contracts/notifications.ts';

/** `2: 40–57, 5: 13–?`: each partition with the offsets that it lost. */
export const describeGaps = (gaps: LogGap[]): string =>
  gaps
    .map(({ partition, first_offset, last_offset }) => `${partition}: ${first_offset}–${last_offset ?? '?'}`)
    .join(', ');
