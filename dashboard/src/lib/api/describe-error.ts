import { common } from '$lib/messages/common';
import { detailedRefusals, publishFailures, refusals } from '$lib/messages/refusals';
import { rowErrors } from '$lib/messages/row-errors';
import { ApiError } from './client';

const REFUSALS = new Map<string, (values: { detail: string }) => string>(
  Object.entries({ ...publishFailures, ...refusals, ...detailedRefusals }),
);
const FIELD_ERRORS = new Map(Object.entries(rowErrors));

/** For an app whose API has error codes of its own. */
export function addRefusals(words: Record<string, () => string>): void {
  for (const [code, wording] of Object.entries(words)) REFUSALS.set(code, wording);
}

/** In the user's language when the error's code is known, and otherwise in the server's words. */
export function describeError(error: unknown): string {
  if (!(error instanceof ApiError)) return error instanceof Error ? error.message : String(error);
  const { status, code, message, details } = error;
  if (status === 0) return common.unreachable();
  // An address typed by hand is refused with the same codes as one in an imported row.
  const [first]: { field?: string; code: string }[] = Array.isArray(details) ? details : [];
  const wording = (first?.field === 'account_url' && FIELD_ERRORS.get(first.code)) || REFUSALS.get(code);
  if (wording) return wording({ detail: message });
  return status === 403 ? common.forbidden() : message;
}
