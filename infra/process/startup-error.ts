import { messageOf } from '../../core/errors.ts';

/** The settings to look at when a driver's complaint fits the pattern. The first that fits counts. */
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
