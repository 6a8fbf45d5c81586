import type { Registry } from 'prom-client';
import { SECOND } from '../../core/clock.ts';
import { readBacklog } from '../../ingest/monitoring.ts';
import { readSchedulerMonitoring } from '../../scheduler/monitoring.ts';
import { LOG_READERS } from '../../infra/log/log.ts';
import { JOBS, readFailure } from '../../warehouse/maintenance/job-failures.ts';
import { readState } from '../../warehouse/write/state.ts';
import type { ApiContext } from '../api/context.ts';
import { gaugeReader, type Gauges, type Sample } from './gauges.ts';

/** The state of the whole installation, in parts, so that one failing read leaves the others. None asks ClickHouse. */
export const installationMetrics = (context: ApiContext): (() => Promise<Registry>)[] =>
  [logGauges, warehouseGauges, taskGauges].map((read) => gaugeReader(context.logger, () => read(context)));

async function logGauges({ log }: ApiContext): Promise<Gauges> {
  return {
    crawlbook_log_lag_messages: [
      'Messages in the log that the reader has yet to handle.',
      await Promise.all(LOG_READERS.map(async (reader): Promise<Sample> => [{ reader }, await log.lag(reader)])),
    ],
  };
}

async function warehouseGauges(context: ApiContext): Promise<Gauges> {
  const [backlog, { rebuild }] = await Promise.all([readBacklog(context), readState(context.db)]);
  return {
    crawlbook_fold_backlog_runs: ['Runs that are stored, but not yet in the figures.', backlog.waiting_run_count],
    crawlbook_fold_backlog_age_seconds: ['How long ago the oldest of them was received.', backlog.rollup_age_seconds],
    crawlbook_held_reports: [
      'Open items of the queue.',
      [
        [{ queue: 'quality' }, backlog.quality_queue_count],
        [{ queue: 'unassigned' }, backlog.unassigned_queue_count],
      ],
    ],
    crawlbook_lost_reports: [
      'Messages that Kafka deleted before the warehouse read them, ever.',
      backlog.lost_report_count,
    ],
    crawlbook_log_gaps: ['Gaps that either reader has found in Kafka, ever.', backlog.log_gap_count],
    crawlbook_rebuilding: ['1 while a rebuild leaves the figures incomplete.', rebuild ? 1 : 0],
    crawlbook_maintenance_failing: [
      '1 while the latest attempt at a rebuild or at deleting expired steps has failed.',
      await Promise.all(
        JOBS.map(async (task): Promise<Sample> => [{ task }, (await readFailure(context.db, task)) ? 1 : 0]),
      ),
    ],
  };
}

async function taskGauges(context: ApiContext): Promise<Gauges> {
  const { queues, unserved } = await readSchedulerMonitoring(context);
  const now = context.clock.now().getTime();
  const byKind = (valueOf: (queue: (typeof queues)[number]) => number): Sample[] =>
    queues.map((queue) => [{ platform: queue.platform, source_type: queue.source_type }, valueOf(queue)]);
  return {
    crawlbook_due_tasks: [
      'Tasks that wait for a worker, those held back by a budget or a cool-down included.',
      byKind((queue) => queue.due_task_count),
    ],
    crawlbook_due_task_age_seconds: [
      'How long the oldest of them has been due.',
      byKind(({ oldest_due_at }) => (oldest_due_at ? (now - Date.parse(oldest_due_at)) / SECOND : 0)),
    ],
    crawlbook_running_tasks: ['Tasks under a lease.', byKind((queue) => queue.running_task_count)],
    crawlbook_unserved_sources: [
      'Scheduled sources of a kind that no worker asks for.',
      byKind(
        ({ platform, source_type }) =>
          unserved.find((kind) => kind.platform === platform && kind.source_type === source_type)?.source_count ?? 0,
      ),
    ],
  };
}
