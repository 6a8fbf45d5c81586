import type { FastifyRequest } from 'fastify';
import { Counter, Registry } from 'prom-client';
import { SECOND } from '../../core/clock.ts';
import { gaugeReader, serveMetrics, storeMetrics, type Gauges, type Sample } from '../../infra/http/metrics.ts';
import { probeRoutes } from '../../infra/http/probes.ts';
import { JOBS, readFailure } from '../../infra/job-failures.ts';
import { LOG_READERS } from '../../infra/log/log.ts';
import { readBacklog } from '../../ingest/monitoring.ts';
import { readSchedulerMonitoring } from '../../scheduler/monitoring.ts';
import { readYields, type PlatformYield } from '../../scheduler/platform-yield.ts';
import { listRefusals } from '../../scheduler/refused-accounts.ts';
import { loadGuards, silencesOf } from '../../scheduler/silence-guard.ts';
import { readState } from '../../warehouse/write/state.ts';
import type { Api, ApiContext } from './context.ts';

const pingsOf = ({ db, log, clickhouse, disk }: ApiContext) => ({
  postgres: () => db.ping(),
  log: () => log.ping(),
  clickhouse: () => clickhouse.query('SELECT 1'),
  ...(disk && { disk: () => disk.requireRoom() }),
});

export function healthRoutes(app: Api, context: ApiContext): void {
  probeRoutes(app, context.logger, 'Check that Postgres, the log and ClickHouse answer', pingsOf(context));
}

const ORIGIN_BY_ROUTE = new Map([
  ['/api/v1/worker/reports', 'live'],
  ['/api/v1/backfills', 'backfill'],
]);
const USUAL_REFUSALS = [400, 401, 403, 413, 415, 429, 500, 503];

/** Counts from the answers of the routes that take reports. */
function reportMetrics(app: Api): Registry {
  const registry = new Registry();
  const accepted = new Counter({
    name: 'crawlbook_reports_accepted_total',
    help: 'Run reports acknowledged over HTTP.',
    labelNames: ['origin'],
    registers: [registry],
  });
  const refused = new Counter({
    name: 'crawlbook_report_requests_refused_total',
    help: 'Requests with run reports that were not acknowledged.',
    labelNames: ['origin', 'status'],
    registers: [registry],
  });
  // Prometheus sees no increase in a series that begins at 1.
  for (const origin of ORIGIN_BY_ROUTE.values()) {
    accepted.inc({ origin }, 0);
    for (const status of USUAL_REFUSALS) refused.inc({ origin, status }, 0);
  }
  app.addHook('onSend', (request, { statusCode: status }, payload, done) => {
    const origin = originOf(request);
    if (origin && status === 202)
      accepted.inc({ origin }, (JSON.parse(String(payload)) as { accepted: number }).accepted);
    else if (origin && status >= 400) refused.inc({ origin, status });
    done();
  });
  return registry;
}

const originOf = ({ method, routeOptions }: FastifyRequest) =>
  method === 'POST' ? ORIGIN_BY_ROUTE.get(routeOptions.url ?? '') : undefined;

/** Only a process with an embedded store has a disk to fill. */
const diskMetrics = ({ disk, logger }: ApiContext): (() => Promise<Registry>) =>
  gaugeReader(logger, async (): Promise<Gauges> =>
    disk ? { crawlbook_disk_free_bytes: ["Free space on the data folder's disk.", await disk.freeBytes()] } : {},
  );

/** The state of the whole installation, in parts, so that one failing read leaves the others. None asks ClickHouse. */
const installationMetrics = (context: ApiContext): (() => Promise<Registry>)[] =>
  [logGauges, warehouseGauges, taskGauges, yieldGauges].map((read) => gaugeReader(context.logger, () => read(context)));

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
      '1 while the latest attempt at a rebuild, at deleting what has expired or at finishing a large change has failed.',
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

async function yieldGauges({ db }: ApiContext): Promise<Gauges> {
  const [yields, guards, refusals] = await Promise.all([readYields(db), loadGuards(db), listRefusals(db)]);
  const byPlatform = (valueOf: (total: PlatformYield) => number): Sample[] =>
    yields.map((total) => [{ platform: total.platform }, valueOf(total)]);
  return {
    crawlbook_succeeded_runs_total: ['Leased runs that succeeded.', byPlatform((total) => total.run_count)],
    crawlbook_empty_runs_total: ['Those that listed no video.', byPlatform((total) => total.empty_run_count)],
    crawlbook_listed_videos_total: ['Videos that they listed.', byPlatform((total) => total.candidate_count)],
    crawlbook_passed_videos_total: [
      'Videos that passed the business rules.',
      byPlatform((total) => total.business_pass_count),
    ],
    crawlbook_ingested_videos_total: ['Videos that they wrote.', byPlatform((total) => total.asset_write_count)],
    crawlbook_ladder_held: [
      '1 while the silence guard holds the ladder, for the platform or for one of its workers.',
      byPlatform(({ platform }) => Number(silencesOf(guards[platform]).length > 0)),
    ],
    crawlbook_accounts_refused: [
      '1 while many accounts are refused together.',
      byPlatform(({ platform }) => Number(refusals.some((refusal) => refusal.platform === platform))),
    ],
  };
}

/** Serves `/metrics`. What is the same in every process, such as the backlog, is read only with the role api. */
export function metricsRoute(app: Api, context: ApiContext, { hasApi }: { hasApi: boolean }): void {
  const reports = hasApi ? reportMetrics(app) : new Registry();
  serveMetrics(app, { access: 'read', isForOutages: true }, [
    async () => reports,
    storeMetrics(pingsOf(context)),
    diskMetrics(context),
    ...(hasApi ? installationMetrics(context) : []),
  ]);
}
