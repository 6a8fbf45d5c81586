import { setImmediate as letOthersRun } from 'node:timers/promises';

const LONGEST_TURN_MS = 5;

/** For a long synchronous loop, which awaits the result at each step. That lets other requests run, and heeds `signal`. */
export function takeTurns(signal?: AbortSignal): () => Promise<void> {
  let turnStart = -Infinity;
  return async () => {
    if (performance.now() - turnStart < LONGEST_TURN_MS) return;
    await letOthersRun();
    signal?.throwIfAborted();
    turnStart = performance.now();
  };
}
