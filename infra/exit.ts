import { spawn } from 'node:child_process';

/** Kills its parent after `$1` seconds, unless its input ends first, as it does when the parent is gone. */
const WATCHDOG = '(sleep "$1"; kill -KILL "$PPID") & cat; kill "$!"';

/**
 * Ends the process with 1, while its stores may still be open. chdb closes its engine in a native exit handler, which can
 * deadlock with the engine's threads. No timer of this process runs by then, so another process keeps the time.
 */
export function exitWithoutClosing(graceSeconds = 10): never {
  try {
    spawn('sh', ['-c', WATCHDOG, 'watchdog', String(graceSeconds)], { stdio: ['pipe', 'ignore', 'ignore'] });
  } finally {
    process.exit(1);
  }
}
