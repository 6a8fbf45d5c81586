import type { FileFault } from '$core/contracts/imports';
import type { PublishFailure } from '$core/contracts/versions';
import { api, ApiError } from '$lib/api/client';
import { locale } from '$lib/i18n/locale';
import { publishing } from '$lib/messages/publishing';
import { publishFailures } from '$lib/messages/refusals';

type Wordings = Partial<Record<string, () => string>>;

export function wordFailure({ code, reason, source_count }: PublishFailure): string {
  const wording = (publishFailures as Wordings)[code]?.() ?? reason;
  return source_count ? `${wording} ${publishing.affected({ count: source_count })}` : wording;
}

/** What is wrong with a list, when that is why it was refused. */
export const fileFaultOf = (error: unknown): FileFault | undefined =>
  error instanceof ApiError && error.code === 'MALFORMED_FILE' ? (error.details as FileFault[])[0] : undefined;

/** The sheets to choose from, when that is why a workbook was refused. */
export const sheetsOffered = (error: unknown): string[] | undefined =>
  error instanceof ApiError && error.code === 'SEVERAL_SHEETS'
    ? (error.details as { sheets: string[] }).sheets
    : undefined;

/** With the good rows too: none of them was imported, so the fixed file must bring them. */
export const errorRowsUrl = (batch_id: string): string =>
  api.endpoint('/imports/{batch_id}/errors:export', {
    path: { batch_id },
    query: { rows: 'all', language: locale.current },
  });
