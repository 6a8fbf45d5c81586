import type { ImportError, ImportErrorCode } from '$core/contracts/imports';
import type { PublishFailure } from '$core/contracts/versions';
import { ApiError } from '$lib/api/client';
import { allowedValues } from '$lib/messages/importing';
import { publishing } from '$lib/messages/publishing';
import { publishFailures } from '$lib/messages/refusals';
import { rowErrors } from '$lib/messages/row-errors';

type Wordings = Partial<Record<string, () => string>>;

const ROW_ERRORS: Record<ImportErrorCode, () => string> = rowErrors;

export function wordRowError({ code, field }: ImportError): string {
  const allowed = code === 'INVALID_VALUE' ? (allowedValues as Wordings)[field] : undefined;
  return (allowed ?? ROW_ERRORS[code])();
}

export function wordFailure({ code, reason, source_count }: PublishFailure): string {
  const wording = (publishFailures as Wordings)[code]?.() ?? reason;
  return source_count ? `${wording} ${publishing.affected({ count: source_count })}` : wording;
}

/** The sheets to choose from, when that is why a workbook was refused. */
export const sheetsOffered = (error: unknown): string[] | undefined =>
  error instanceof ApiError && error.code === 'SEVERAL_SHEETS'
    ? (error.details as { sheets: string[] }).sheets
    : undefined;
