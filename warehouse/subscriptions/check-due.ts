import { stateAfter } from '../../core/alert-rule.ts';
import { addDays, businessDayOf, countDays, lastDayDueForSeal, type BusinessDay } from '../../core/calendar.ts';
import { SECOND } from '../../core/clock.ts';
import type { FailureNotice, SubscribedQuery, SubscriptionEvent } from '../../core/contracts/subscriptions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { describeQueryFailure } from '../../core/subscribed-query-wording.ts';
import { daysInPeriod, lastDayDue, periodEnding } from '../../core/subscription-schedule.ts';
import { reportFailure, startLoop, type BackgroundLoop } from '../../infra/background-loop.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { listDue, recordCheck, type Check, type StoredSubscription } from '../../people/notifications/subscriptions.ts';
import { requireUser } from '../../people/users.ts';
import type { Context as QueryContext } from '../analyst/run-query.ts';
import type { ReadContext } from '../read/query.ts';
import { readState, requireWholeFigures } from '../write/state.ts';
import { hasSamples, showQueries, watchQuery, type Asking } from './compose-queries.ts';
import { composeAlert, composeDigest } from './compose.ts';

const LOOP = 'subscriptions';
const POLL_MS = 5 * SECOND;

type Context = ReadContext & QueryContext;

interface Draft extends Pick<StoredSubscription, 'name' | 'rule' | 'episode'> {
  asking: Omit<Asking, 'range'>;
}

/** With the rights that its owner has at this moment. */
async function draftOf(db: Queryable, stored: StoredSubscription, isAbandoned: () => boolean): Promise<Draft> {
  const { subscription_id, owner_user_id, name, rule, episode, saved_queries, addresses, webhook_ids } = stored;
  const { username, role } = await requireUser(db, owner_user_id);
  const owner = { name: username, role, userId: owner_user_id };
  const leavesInbox = addresses.length + webhook_ids.length > 0;
  return { name, rule, episode, asking: { owner, subscription_id, known: saved_queries, leavesInbox, isAbandoned } };
}

/** The one place where a rule's type picks what reads its figures. */
async function compose(
  context: Context,
  { name, rule, episode, ...draft }: Draft,
  through: BusinessDay,
  { isTest = false, skippedCount = 0 },
): Promise<SubscriptionEvent> {
  const range = periodEnding(rule, through);
  const asking = { ...draft.asking, range };
  const shared = { name, owner_name: asking.owner.name, is_test: isTest, ...range };
  if (rule.type === 'digest') {
    const queries = await showQueries(context, asking, rule.saved_query_ids ?? []);
    const data = { ...shared, ...(await composeDigest(context, rule, through)), skipped_count: skippedCount };
    if (queries.length === 0) return { kind: 'digest', data };
    return { kind: 'digest', data: { ...data, queries, has_sample_data: await hasSamples(context.db) } };
  }
  if ('measure' in rule)
    return { kind: 'alert', data: { ...shared, ...(await composeAlert(context, rule, through, episode)) } };

  const { query, reading } = await watchQuery(context, asking, rule);
  if (!reading) return { kind: 'alert', data: noticeOf(shared, [withoutTable(query)]) };
  const has_sample_data = await hasSamples(context.db);
  return {
    kind: 'alert',
    data: { ...shared, ...reading, ...stateAfter(reading, episode, through), rule, query, has_sample_data },
  };
}

const withoutTable = ({ saved_query_id, name, failure }: SubscribedQuery) => ({ saved_query_id, name, failure });

const noticeOf = (
  { name, owner_name, from, to, is_test }: Omit<FailureNotice, 'state' | 'queries' | 'has_sample_data'>,
  queries: SubscribedQuery[],
): FailureNotice => ({ name, owner_name, from, to, is_test, has_sample_data: false, state: 'failed', queries });

/** The engine's complaint can quote the query, which the readers of a chat or a mail were never shown. */
function withoutComplaints(event: SubscriptionEvent): SubscriptionEvent {
  if (event.kind !== 'digest' || !event.data.queries) return event;
  const queries = event.data.queries.map(({ failure, ...query }) => ({
    ...query,
    failure: failure && { reason: failure.reason },
  }));
  return { ...event, data: { ...event.data, queries } };
}

async function composeNow(context: Context, draft: Draft, isTest: boolean) {
  await requireWholeFigures(context.db);
  return compose(context, draft, lastDayDueForSeal(context.clock.now()), { isTest });
}

export function composePreview(
  context: Context,
  owner: Actor,
  request: Pick<Draft, 'name' | 'rule'>,
  isAbandoned: () => boolean,
): Promise<SubscriptionEvent> {
  const asking = { owner, subscription_id: undefined, known: [], leavesInbox: false, isAbandoned };
  return composeNow(context, { ...request, episode: null, asking }, false);
}

export async function composeTest(
  context: Context,
  subscription: StoredSubscription,
  isAbandoned: () => boolean,
): Promise<SubscriptionEvent> {
  const event = await composeNow(context, await draftOf(context.db, subscription, isAbandoned), true);
  if (event.kind === 'digest' || event.data.state !== 'failed') return withoutComplaints(event);
  const causes = event.data.queries.flatMap(({ failure }) => (failure ? describeQueryFailure(failure, 'en') : []));
  throw new AppError('conflict', 'SAVED_QUERY_FAILED', `Nothing was sent. ${causes.join(' ')}`);
}

/** Whether the days are sealed, no rebuild is under way, and all that has come for them is folded. */
async function isSettled(db: Queryable, through: BusinessDay): Promise<boolean> {
  const settled = await db.query(sql`
    SELECT FROM warehouse_state
    WHERE rebuild IS NULL AND sealed_through >= ${through}::text::date AND NOT EXISTS (
      SELECT FROM fold_queue
      WHERE business_day <= ${through}::text::date AND package_id NOT IN (SELECT package_id FROM open_history)
    )`);
  return settled.length > 0;
}

function queriesIn({ data }: SubscriptionEvent): SubscribedQuery[] {
  if ('query' in data) return [withoutTable(data.query)];
  return 'queries' in data ? (data.queries ?? []).map(withoutTable) : [];
}

/** Without the engine's words, which can differ from day to day. */
const causeOf = ({ saved_query_id, failure }: SubscribedQuery) =>
  [saved_query_id, failure?.reason, failure?.fault?.code].join();

async function check(
  context: Context,
  subscription: StoredSubscription,
  through: BusinessDay,
  signal: AbortSignal,
): Promise<Check> {
  const { rule, due_at, episode, saved_queries } = subscription;
  const daysLate = countDays({ from: businessDayOf(new Date(due_at)), to: addDays(through, 1) }) - 1;
  const event = await compose(context, await draftOf(context.db, subscription, () => signal.aborted), through, {
    skippedCount: Math.floor(daysLate / daysInPeriod(rule)),
  });
  const queries = queriesIn(event);
  const told = saved_queries.map(causeOf);
  const untold = queries.filter((query) => query.failure && !told.includes(causeOf(query)));
  const checked = { through, queries, notice: untold.length > 0 ? noticeOf(event.data, untold) : null };

  if (event.kind === 'digest') return { ...checked, reading: null, episode: null, event: withoutComplaints(event) };
  if (event.data.state === 'failed') return { ...checked, reading: null, episode, event: null };
  const { state, since, verdict, value, usual } = event.data;
  const after = state === 'firing' && since ? (episode ?? { since, usual }) : null;
  const isNews = (after === null) !== (episode === null);
  return { ...checked, reading: { verdict, value, usual }, episode: after, event: isNews ? event : null };
}

/** Sends each digest and checks each alert that is due. One whose figures are not settled stays due. */
export async function checkDue(context: Stores, signal: AbortSignal): Promise<void> {
  const { db, log, clock, logger } = context;
  const now = clock.now();
  const due = await listDue(db, now);
  if (due.length === 0) return;
  // Reports that wait in the log would look like a fall.
  await log.waitForReader('warehouse', signal);
  // A saved query can take its whole time limit, so those with the fewest go first.
  for (const subscription of due.toSorted((a, b) => a.saved_queries.length - b.saved_queries.length)) {
    signal.throwIfAborted();
    const through = lastDayDue(subscription, now);
    if (!(await isSettled(db, through))) continue;
    try {
      const checked = await check(context, subscription, through, signal);
      // A rebuild may have emptied the figures while they were read.
      if (!(await readState(db)).rebuild) await recordCheck(db, subscription, checked, now);
    } catch (error) {
      signal.throwIfAborted();
      // It stays due, and holds up no other.
      if (error instanceof AppError && error.code === 'SQL_BUSY') continue;
      reportFailure(logger.child({ subscription_id: subscription.subscription_id }), LOOP, error);
    }
  }
}

export const startSubscriptions = (context: Stores): BackgroundLoop =>
  startLoop({ name: LOOP, idleMs: POLL_MS, logger: context.logger }, async (signal) => {
    await checkDue(context, signal);
    return false;
  });
