import { SECOND } from '../../core/clock.ts';
import { gaugeReader, serveMetrics, storeMetrics, type Gauges } from '../../infra/http/metrics.ts';
import type { Api } from '../../infra/http/server.ts';
import { readBacklog } from '../backlog.ts';
import type { SamplerContext } from '../context.ts';
import { outboxState } from '../tables/outbox.ts';
import { countsByReason } from '../tables/tally.ts';
import { ADMIN } from './access.ts';

export function metricsRoute(app: Api, context: SamplerContext): void {
  serveMetrics(app, ADMIN, [
    async () => context.meters.registry,
    storeMetrics({ postgres: () => context.db.ping() }),
    ...[backlogGauges, verdictGauges, callbackGauges].map((read) => gaugeReader(context.logger, () => read(context))),
  ]);
}

const secondsSince = (time: string | null, { clock }: SamplerContext): number =>
  time === null ? 0 : (clock.now().getTime() - Date.parse(time)) / SECOND;

async function backlogGauges(context: SamplerContext): Promise<Gauges> {
  const backlog = await readBacklog(context);
  const secondsLeft = backlog.outlook === 'empty' ? 0 : backlog.seconds_left;
  return {
    crawlbook_sampler_backlog_domains: [
      'Domains that are left to judge.',
      (['waiting', 'running', 'put_off', 'due'] as const).map((state) => [{ state }, backlog[`${state}_count`]]),
    ],
    crawlbook_sampler_oldest_task_age_seconds: [
      'How long ago the oldest task was queued.',
      secondsSince(backlog.oldest_task_at, context),
    ],
    crawlbook_sampler_backlog_finish_seconds: [
      'How long the backlog will take, where that is known.',
      secondsLeft ?? [],
    ],
    crawlbook_sampler_stalled: [
      '1 while tasks are ready and no judgement ends.',
      Number(backlog.outlook === 'stalled'),
    ],
    crawlbook_sampler_too_slow: [
      '1 while the rate cannot get through all domains before they are due again.',
      Number(backlog.is_too_slow),
    ],
  };
}

async function verdictGauges({ db }: SamplerContext): Promise<Gauges> {
  const counts = await countsByReason(db);
  return {
    crawlbook_sampler_domains: [
      'Judged domains, by the verdict that stands.',
      counts.map(({ amount, ...labels }) => [labels, amount]),
    ],
  };
}

async function callbackGauges(context: SamplerContext): Promise<Gauges> {
  const { pending_count, oldest_at } = await outboxState(context.db);
  return {
    crawlbook_sampler_waiting_callbacks: ['Callbacks that are not yet acknowledged.', pending_count],
    crawlbook_sampler_oldest_callback_age_seconds: [
      'How long the oldest of them has waited.',
      secondsSince(oldest_at, context),
    ],
  };
}
