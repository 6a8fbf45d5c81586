import { toHeaders } from '../../core/report/delivery.ts';
import { MAX_REPORT_BYTES } from '../../core/report/run-report.ts';
import type { LogMessage } from '../../infra/log/log.ts';
import type { CountedArrival } from '../sort-reports.ts';

const COPY_HEADER = 'crawlbook-scheduler-copy';

export const isSchedulerCopy = ({ headers }: Pick<LogMessage, 'headers'>): boolean => COPY_HEADER in headers;

/**
 * The scheduler goes by the message alone, so an assigned report closes its task through a copy that names the source.
 * The warehouse passes over that copy, which would go on counting after the assignment was taken back.
 */
export function copiesForScheduler(arrivals: CountedArrival[]): LogMessage[] {
  return arrivals.flatMap(({ assignedTask, message, report, delivery }) => {
    if (!assignedTask) return [];
    // Of a repeated JSON key the last wins, so the rest of the report stays as it was sent.
    const opening = message.subarray(0, message.lastIndexOf('}'.charCodeAt(0)));
    const value = Buffer.concat([opening, Buffer.from(`,${JSON.stringify(assignedTask).slice(1)}`)]);
    const headers = { ...toHeaders(delivery), [COPY_HEADER]: 'true' };
    return value.length > MAX_REPORT_BYTES ? [] : [{ key: report.run_id, value, headers }];
  });
}
