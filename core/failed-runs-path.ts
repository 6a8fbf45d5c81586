import { addDays, businessDayOf } from './calendar.ts';
import type { NotificationEvent } from './contracts/notifications.ts';

const pathWith = (filters: Record<string, string>) => `/runs?${new URLSearchParams({ status: 'failed', ...filters })}`;

// Three tasks of a source that runs every 30 days.
const DAYS_LOOKED_BACK = 90;

/** Where the dashboard lists the failed runs behind a notification, if it is about any. */
export function failedRunsPath(
  event: NotificationEvent & { created_at: string },
  packageId: string | null,
): string | undefined {
  const ofPackage = packageId === null ? undefined : { package_id: packageId };
  if (event.kind === 'tasks_failed') {
    return pathWith({ ...ofPackage, error_code: event.data.reason_code, from: event.data.from });
  }
  if (event.kind === 'accounts_refused') {
    return pathWith({ platform: event.data.platform, from: businessDayOf(Date.parse(event.data.refused_since)) });
  }
  const from = addDays(businessDayOf(Date.parse(event.created_at)), -DAYS_LOOKED_BACK);
  if (event.kind === 'account_paused') return pathWith({ source_id: event.data.source_id, from });
  const isFailing = event.kind === 'package_needs_attention' && event.data.reasons.includes('TASKS_FAILING');
  return isFailing ? pathWith({ ...ofPackage, from }) : undefined;
}
