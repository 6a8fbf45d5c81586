import { messageOf } from '../core/errors.ts';

/** A reason not to start that the operator can fix. It is printed as one line, without a stack. */
export class StartupError extends Error {}

/** Runs a step of start-up, and says what could not be done if it fails. */
export async function attempt<Result>(what: string, step: () => Promise<Result> | Result): Promise<Result> {
  try {
    return await step();
  } catch (cause) {
    throw new StartupError(`Cannot ${what}: ${withoutCredentials(reasonOf(cause))}`, { cause });
  }
}

// A host with several addresses fails with one error for each, and no message of its own.
const reasonOf = (error: unknown): string =>
  error instanceof AggregateError ? error.errors.map(messageOf).join('; ') : messageOf(error);

const withoutCredentials = (text: string) => text.replace(/\/\/\S*@/g, '//***@');
