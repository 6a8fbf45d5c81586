import type { ImportError, ImportErrorCode } from '$core/contracts/imports';
import type { PublishFailure } from '$core/contracts/versions';
import { ApiError } from '$lib/api/client';
import { allowedValues, fileRefusals, rowErrors } from '$lib/messages/importing';
import { packageRefusals, publishFailures, publishing } from '$lib/messages/publishing';

type Wordings = Partial<Record<string, () => string>>;

const REFUSALS: Wordings = { ...publishFailures, ...packageRefusals, ...fileRefusals };
const ROW_ERRORS: Record<ImportErrorCode, () => string> = rowErrors;

/** The same error, in the user's language if its code is known. */
export function wordRefusal(error: unknown): unknown {
  if (!(error instanceof ApiError)) return error;
  const wording = REFUSALS[error.code]?.();
  if (!wording) return error;
  // Only the server's sentence says where a file went wrong.
  const message = error.code === 'MALFORMED_FILE' ? `${wording} (${error.message})` : wording;
  return new ApiError(error.status, error.code, message, error.details);
}

export function wordRowError({ code, field }: ImportError): string {
  const allowed = code === 'INVALID_VALUE' ? (allowedValues as Wordings)[field] : undefined;
  return (allowed ?? ROW_ERRORS[code])();
}

export function wordFailure({ code, reason, source_count }: PublishFailure): string {
  const wording = REFUSALS[code]?.() ?? reason;
  return source_count ? `${wording} ${publishing.affected({ count: source_count })}` : wording;
}

/** The sheets to choose from, when that is why a workbook was refused. */
export const sheetsOffered = (error: unknown): string[] | undefined =>
  error instanceof ApiError && error.code === 'SEVERAL_SHEETS'
    ? (error.details as { sheets: string[] }).sheets
    : undefined;
