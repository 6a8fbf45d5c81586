import { refusals } from '$lib/messages/refusals';
import { ApiError } from './client';

const isWorded = (code: string): code is keyof typeof refusals => Object.hasOwn(refusals, code);

/** For `.catch`: throws the error again, in the user's language when its code is known. */
export function explainRefusal(error: unknown): never {
  throw error instanceof ApiError && isWorded(error.code) ? new Error(refusals[error.code]()) : error;
}
