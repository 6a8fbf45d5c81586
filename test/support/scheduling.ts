import { toBusinessTime } from '../../core/calendar.ts';
import { toHeaders } from '../../core/report/delivery.ts';
import { ndjson, report } from './reports.ts';

/** A worker's and an operator's calls, for tests of the scheduler. */
export function schedulingOf(service) {
  const { clock } = service;
  const waitForScheduler = () => service.context.log.waitForReader('scheduler', AbortSignal.timeout(60_000));
  return {
    lease: async (options = {}) =>
      (await service.ok('POST', '/worker/tasks:lease', { worker_id: 'w', limit: 100, ...options })).items,
    renew: (task) => service.call('POST', `/worker/runs/${task.run_id}/renew`),
    runNow: (source) => service.call('POST', `/queries/${source.source_id}/run`),
    fromNow: (ms) => toBusinessTime(clock.now().getTime() + ms),

    /** A run that lets this many videos pass the rules, as counts only. */
    yielding: (task, count, overrides = {}) =>
      report(task, clock.now(), {
        counts: {
          candidate_count: count,
          canonical_count: count,
          business_pass_count: count,
          download_success_count: 0,
          asset_write_count: 0,
        },
        ...overrides,
      }),
    failure: (task, overrides = {}) =>
      report(task, clock.now(), { status: 'failed', error_code: 'TIMEOUT', ...overrides }),

    waitForScheduler,
    /** Sends reports and waits until they show in schedules, but not in figures. */
    async deliver(...reports) {
      await service.ok('POST', '/worker/reports', ndjson(reports));
      await waitForScheduler();
    },

    /** A message as the log would hand it over, for deliveries that HTTP cannot produce. */
    record: (body, delivery = {}) => ({
      key: 'k',
      value: Buffer.from(JSON.stringify(body)),
      timestamp: clock.now(),
      headers: toHeaders({
        origin: 'live',
        actor: 'w',
        reason: null,
        batch_id: null,
        received_at: clock.now(),
        ...delivery,
      }),
    }),

    async removeAllSources() {
      const { db, schedules } = service.context;
      const sourceIds = (await db.query('SELECT source_id FROM schedule_policy')).map((row) => row.source_id);
      await db.transaction((tx) => schedules.remove(tx, sourceIds, clock.now()));
    },
  };
}
