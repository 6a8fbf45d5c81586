import { channel } from 'node:diagnostics_channel';

const failures = channel('crawlbook:loop-failure');

/** Tells whoever counts them that a step of this background loop failed. */
export const announceLoopFailure = (loop: string): void => failures.publish(loop);

/** Hears of every loop in the process. */
export const onLoopFailure = (listener: (loop: string) => void): void =>
  failures.subscribe((loop) => listener(String(loop)));
