import type { Logger } from 'pino';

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
