import { ApiError } from '$lib/api/client';
import { rowErrors } from '$lib/messages/importing';
import { sourceRefusals } from '$lib/messages/source-controls';
import { wordRefusal } from '$lib/packages/refusals';

const REFUSALS = new Map(Object.entries(sourceRefusals));
const FIELD_ERRORS = new Map(Object.entries(rowErrors));

function wordingOf({ code, details }: ApiError): string | undefined {
  // An address typed by hand is refused with the same codes as one in an imported row.
  const [first]: { field?: string; code: string }[] = Array.isArray(details) ? details : [];
  return (first?.field === 'account_url' ? FIELD_ERRORS.get(first.code) : REFUSALS.get(code))?.();
}

/** For `.catch`: throws the error again, in the user's language when its code is known. */
export function explainSourceRefusal(error: unknown): never {
  const wording = error instanceof ApiError && wordingOf(error);
  throw wording ? new Error(wording) : wordRefusal(error);
}
