import { addDays, businessDayOf, daysOf, weekEnding, type DayRange } from '../../core/calendar.ts';
import { sumOf } from '../../core/collections.ts';
import { pageOf } from '../../core/contracts/common.ts';
import { AppError } from '../../core/errors.ts';
import { rate } from '../../core/report/funnel.ts';
import type { Api } from '../../infra/http/server.ts';
import { readBacklog } from '../backlog.ts';
import type { SamplerContext } from '../context.ts';
import { backlogSchema } from '../contracts/backlog.ts';
import { VERDICTS } from '../contracts/judgement.ts';
import {
  calibrationInUseSchema,
  domainParams,
  judgementTaskSchema,
  judgementTasksQuery,
  outboxStateSchema,
  qualityQuery,
  qualitySchema,
  robotsRowSchema,
  robotsRuleSchema,
  samplerSummarySchema,
  samplerTableSchema,
  searchQuery,
  type CalibrationInUse,
  type Quality,
  type Rates,
  type SamplerSummary,
} from '../contracts/sampler.ts';
import { TABLES } from '../schema.ts';
import { countClaims } from '../tables/claims.ts';
import { outboxState } from '../tables/outbox.ts';
import { findRobots, listRobots } from '../tables/robots.ts';
import { talliesSince, totalsOn, type TallyName, type TallyRow } from '../tables/tally.ts';
import { countRunningTasks, listTasks } from '../tables/tasks.ts';
import { ADMIN as config } from './access.ts';

const tags = ['Status'];

export function statusRoutes(app: Api, context: SamplerContext, calibration: CalibrationInUse): void {
  const { db, clock, callbackUrl } = context;

  app.get(
    '/v1/summary',
    { config, schema: { tags, summary: 'Count verdicts, tasks and claims', response: { 200: samplerSummarySchema } } },
    () => summarize(context),
  );

  app.get(
    '/v1/backlog',
    { config, schema: { tags, summary: 'Get the backlog and its finishing time', response: { 200: backlogSchema } } },
    () => readBacklog(context),
  );

  app.get(
    '/v1/quality',
    {
      config,
      schema: {
        tags,
        summary: 'Get the export rate and the return-resolution rate',
        querystring: qualityQuery,
        response: { 200: qualitySchema },
      },
    },
    ({ query }) => measureQuality(context, query.days),
  );

  app.get(
    '/v1/tasks',
    {
      config,
      schema: {
        tags,
        summary: 'List judgement tasks',
        querystring: judgementTasksQuery.extend(domainParams.partial().shape),
        response: { 200: pageOf(judgementTaskSchema) },
      },
    },
    ({ query }) => listTasks(db, clock.now(), query),
  );

  app.get(
    '/v1/robots',
    {
      config,
      schema: {
        tags,
        summary: 'List stored robots.txt files',
        querystring: searchQuery,
        response: { 200: pageOf(robotsRowSchema) },
      },
    },
    ({ query }) => listRobots(db, query),
  );

  app.get(
    '/v1/robots/:domain',
    {
      config,
      schema: { tags, summary: "Get a domain's robots.txt", params: domainParams, response: { 200: robotsRuleSchema } },
    },
    async ({ params: { domain } }) => {
      const copy = await findRobots(db, domain);
      if (!copy) throw new AppError('not_found', 'NOT_FOUND', `No robots.txt is stored for ${domain}.`);
      return { domain, ...copy };
    },
  );

  app.get(
    '/v1/outbox',
    { config, schema: { tags, summary: 'Get the state of the callbacks', response: { 200: outboxStateSchema } } },
    async () => ({ is_configured: callbackUrl !== undefined, ...(await outboxState(db)) }),
  );

  app.get(
    '/v1/tables',
    {
      config,
      schema: { tags, summary: 'List the tables and their writers', response: { 200: pageOf(samplerTableSchema) } },
    },
    async () => ({ items: TABLES, next_page_token: null }),
  );

  app.get(
    '/v1/calibration',
    {
      config,
      schema: {
        tags,
        summary: 'Get the calibration in use and the launch gates',
        response: { 200: calibrationInUseSchema },
      },
    },
    async () => calibration,
  );
}

const FEWEST_TO_READ = 20;
const HIGH_RESOLUTION = 0.5;
/** Standard errors: chance alone moves the rate this far in one week of twenty. */
const CLEAR_MOVE = 1.96;

async function summarize({ db, clock }: Pick<SamplerContext, 'db' | 'clock'>): Promise<SamplerSummary> {
  const now = clock.now();
  const total = await totalsOn(db, businessDayOf(now));
  const verdicts = { csr: total('csr'), partial: total('partial'), ssr: total('ssr'), unknown: total('unknown') };
  return {
    domain_count: sumOf(VERDICTS, total),
    verdicts,
    task_count: total('tasks'),
    running_count: await countRunningTasks(db, now),
    exported_count: total('awaiting_outside'),
    claimed_count: await countClaims(db, now),
    due_count: total('due'),
  };
}

async function measureQuality({ db, clock }: SamplerContext, dayCount: number): Promise<Quality> {
  const today = businessDayOf(clock.now());
  const tallies = await talliesSince(db, addDays(today, -Math.max(dayCount, 14)));
  const current = ratesOf(tallies, weekEnding(today));
  const previous = ratesOf(tallies, weekEnding(addDays(today, -7)));
  return {
    days: daysOf({ from: addDays(today, 1 - dayCount), to: today }).map((day) => ({
      day,
      ...ratesOf(tallies, { from: day, to: day }),
    })),
    current,
    previous,
    export_reading: readExportRate(current, previous),
    resolution_reading: readResolutionRate(current),
  };
}

function ratesOf(tallies: TallyRow[], { from, to }: DayRange): Rates {
  const inRange = tallies.filter(({ day }) => day >= from && day <= to);
  const sum = (name: TallyName) => sumOf(inRange, (row) => (row.name === name ? row.amount : 0));
  return {
    decided_count: sum('decided'),
    exported_count: sum('exported'),
    export_rate: rate(sum('exported'), sum('decided') + sum('exported')),
    returned_count: sum('returned'),
    resolved_count: sum('resolved'),
    resolution_rate: rate(sum('resolved'), sum('returned')),
    expired_count: sum('expired'),
  };
}

type Outcomes = Pick<Rates, 'decided_count' | 'exported_count'>;

/** A two-proportion z-test of this week against the last. */
export function readExportRate(current: Outcomes, previous: Outcomes): Quality['export_reading'] {
  const sizeOf = ({ decided_count, exported_count }: Outcomes) => decided_count + exported_count;
  const [size, sizeBefore] = [sizeOf(current), sizeOf(previous)];
  if (Math.min(size, sizeBefore) < FEWEST_TO_READ) return 'too_few';
  const pooled = (current.exported_count + previous.exported_count) / (size + sizeBefore);
  const move = current.exported_count / size - previous.exported_count / sizeBefore;
  if (Math.abs(move) <= CLEAR_MOVE * Math.sqrt(pooled * (1 - pooled) * (1 / size + 1 / sizeBefore))) return 'steady';
  return move > 0 ? 'rising' : 'falling';
}

export function readResolutionRate({
  returned_count,
  resolved_count,
}: Pick<Rates, 'returned_count' | 'resolved_count'>): Quality['resolution_reading'] {
  if (returned_count < FEWEST_TO_READ) return 'too_few';
  return resolved_count / returned_count >= HIGH_RESOLUTION ? 'high' : 'low';
}
