import { businessDayOf } from './calendar.ts';
import type { NotificationEvent } from './contracts/notifications.ts';

const pathWith = (filters: Record<string, string>) => `/runs?${new URLSearchParams({ status: 'failed', ...filters })}`;

/** How a page's address names the failures that gave no code, since it drops empty parameters. */
export const NO_ERROR_CODE = '(none)';

/** Where the dashboard lists the failed runs behind a notification, if it is about any. */
export function failedRunsPath(event: NotificationEvent, packageId: string | null): string | undefined {
  const ofPackage = packageId === null ? undefined : { package_id: packageId };
  if (event.kind === 'tasks_failed') {
    return pathWith({ ...ofPackage, error_code: event.data.reason_code || NO_ERROR_CODE, from: event.data.from });
  }
  if (event.kind === 'accounts_refused') {
    return pathWith({ platform: event.data.platform, from: businessDayOf(Date.parse(event.data.refused_since)) });
  }
  if (event.kind === 'account_paused') return pathWith({ source_id: event.data.source_id });
  const isFailing = event.kind === 'package_needs_attention' && event.data.reasons.includes('TASKS_FAILING');
  return isFailing ? pathWith({ ...ofPackage }) : undefined;
}
