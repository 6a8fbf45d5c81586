import type { BusinessDay, DayRange } from '$core/calendar';
import type { Board } from '$core/contracts/boards';

/** What all the tiles of an open board share. */
export interface Frame {
  range: Board['range'];
  /** What `range` means today. */
  days: DayRange;
  today: BusinessDay;
  hour: string;
  /** How often the reader has asked for fresh figures. */
  refreshes: number;
}

/** Of a tile's chart or table, in pixels, so that tiles side by side end together. */
export const BODY_HEIGHT = 270;
