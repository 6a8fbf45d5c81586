export interface Clock {
  now(): Date;
}

// eslint-disable-next-line no-restricted-syntax -- the one place that reads the host's time
export const systemClock: Clock = { now: () => new Date() };

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
