import type { Logger } from 'pino';

const PARENT_POLL_MS = 200;

/** Resolves when the process is told to stop, and ends it if it is still there `limitMs` later. */
export async function stopRequest(logger: Logger, limitMs: number): Promise<void> {
  logger.info({ reason: await reasonToStop() }, 'Stopping');
  setTimeout(() => {
    logger.error('Stopping took too long. Unfinished work resumes at the next start');
    process.exit(1);
  }, limitMs).unref();
}

function reasonToStop(): Promise<string> {
  return new Promise((resolve) => {
    // A second signal changes nothing: under npm one Ctrl-C can arrive twice, from the terminal and from npm.
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, resolve);

    // npm and npx pass SIGTERM to the shell that they run us in, and Debian's dies without passing it on.
    if (!['start', 'exec', 'run', 'run-script'].includes(process.env.npm_command ?? '')) return;
    const parent = process.ppid;
    setInterval(() => process.ppid !== parent && resolve('npm ended'), PARENT_POLL_MS).unref();
  });
}
