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
