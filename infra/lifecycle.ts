import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Logger } from 'pino';
import { messageOf } from '../core/errors.ts';
import { exitWithoutClosing } from './exit.ts';
import type { Api } from './http/server.ts';

/** Hints to add to a driver's error. The first one whose pattern matches the error is used. */
export type Advice = readonly (readonly [RegExp, string])[];

/** A reason not to start that the operator can fix. It is printed as one line, without a stack. */
export class StartupError extends Error {}

/** Runs a step of start-up, and says what could not be done if it fails. */
export async function attempt<Result>(
  what: string,
  step: () => Promise<Result> | Result,
  advice: Advice = [],
): Promise<Result> {
  try {
    return await step();
  } catch (cause) {
    const reason = withoutCredentials(reasonOf(cause)).replace(/\s+/g, ' ').trim();
    const hint = advice.find(([pattern]) => pattern.test(reason))?.[1];
    throw new StartupError(`Cannot ${what}: ${hint ? `${reason.replace(/[.:]$/, '')}. ${hint}` : reason}`, { cause });
  }
}

// A host with several addresses fails with one error for each, and no message of its own.
const reasonOf = (error: unknown): string =>
  error instanceof AggregateError ? error.errors.map(messageOf).join('; ') : messageOf(error);

const withoutCredentials = (text: string) => text.replace(/\/\/\S*@/g, '//***@');

interface Address {
  host: string;
  port: number;
}

/** `settings` names the variables that choose the address. */
export function listenerAt({ host, port }: Address, settings = 'HOST, PORT') {
  const what = `listen on ${host}, port ${port} (${settings})`;
  return {
    /** Fails early if the port is taken. It closes the port again, so that nothing connects before the service is up. */
    check: () =>
      attempt(what, async () => {
        const server = createServer((socket) => socket.destroy());
        await once(server.listen({ host, port }), 'listening');
        await once(server.close(), 'close');
      }),
    /** Gives the URL. */
    listen: (app: Pick<Api, 'listen'>) => attempt(what, () => app.listen({ host, port })),
  };
}

export interface Teardown {
  add(close: () => unknown): void;
  /** Closes the newest first, once. One failure does not keep the rest open; it is thrown at the end. */
  run(): Promise<void>;
}

export function createTeardown(): Teardown {
  const steps: (() => unknown)[] = [];
  let finished: Promise<void> | undefined;

  async function closeAll(): Promise<void> {
    const failures: unknown[] = [];
    for (const close of steps.toReversed()) {
      try {
        await close();
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw new AggregateError(failures, 'Not everything closed cleanly');
  }

  return { add: (close) => void steps.push(close), run: () => (finished ??= closeAll()) };
}

/** If `start` fails, what it had opened is closed, and the caller hears of that first failure. */
export async function startOrClose<Started>(
  logger: Logger,
  start: (teardown: Teardown) => Promise<Started>,
): Promise<Started> {
  const teardown = createTeardown();
  try {
    return await start(teardown);
  } catch (error) {
    await teardown.run().catch((err: unknown) => logger.warn({ err }, 'Cleaning up after a failed start failed too'));
    throw error;
  }
}

const PARENT_POLL_MS = 200;

/** Resolves when the process is told to stop, and ends it if it is still there `limitMs` later. */
export async function stopRequest(logger: Logger, limitMs: number): Promise<void> {
  logger.info({ reason: await reasonToStop() }, 'Stopping');
  setTimeout(() => {
    logger.error('Stopping took too long. Unfinished work resumes at the next start');
    exitWithoutClosing();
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
