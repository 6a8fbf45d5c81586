import { joinSentences } from '$lib/i18n/join-sentences';
import { common } from '$lib/messages/common';
import { describeFault } from '$lib/messages/faults';
import { detailedRefusals, publishFailures, refusals } from '$lib/messages/refusals';
import { ApiError } from './client';

const REFUSALS = new Map<string, (values: { detail: string }) => string>(
  Object.entries({ ...publishFailures, ...refusals, ...detailedRefusals }),
);
const MOST_FAULTS = 3;

/** For an app whose API has error codes of its own. */
export function addRefusals(words: Record<string, () => string>): void {
  for (const [code, wording] of Object.entries(words)) REFUSALS.set(code, wording);
}

/** In the user's language when the error's code is known, and otherwise in the server's words. */
export function describeError(error: unknown): string {
  if (!(error instanceof ApiError)) return error instanceof Error ? error.message : String(error);
  const { status, code, message, details, faults } = error;
  if (status === 0) return common.unreachable();
  const sentences = new Set(faults.flatMap((fault) => describeFault(fault) ?? []));
  if (sentences.size > 0) return joinSentences([...sentences].slice(0, MOST_FAULTS));
  const wording = REFUSALS.get(code);
  if (!wording) return status === 403 ? common.forbidden() : message;
  // A change to many packages is refused for one of them.
  const name = (details as { package_name?: string } | null | undefined)?.package_name;
  return joinSentences([wording({ detail: message }), ...(name ? [common.aboutPackage({ name })] : [])]);
}
