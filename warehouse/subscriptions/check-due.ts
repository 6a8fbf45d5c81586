import { addDays, businessDayOf, countDays, lastDayDueForSeal, type BusinessDay } from '../../core/calendar.ts';
import { SECOND } from '../../core/clock.ts';
import type { Alert, SubscriptionEvent } from '../../core/contracts/subscriptions.ts';
import { AppError } from '../../core/errors.ts';
import { daysInPeriod, lastDayDue } from '../../core/subscription-schedule.ts';
import { reportFailure, startLoop, type BackgroundLoop } from '../../infra/background-loop.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { listDue, recordCheck, type Check, type StoredSubscription } from '../../people/notifications/subscriptions.ts';
import type { ReadContext } from '../read/query.ts';
import { readState } from '../write/state.ts';
import { composeAlert, composeDigest } from './compose.ts';

const LOOP = 'subscriptions';
const POLL_MS = 5 * SECOND;

type Draft = Pick<StoredSubscription, 'name' | 'owner_name' | 'rule' | 'episode'>;

/** The one place where a rule's type picks what reads its figures. */
async function compose(
  context: ReadContext,
  { name, owner_name, rule, episode }: Draft,
  through: BusinessDay,
  { isTest = false, skippedCount = 0 },
): Promise<SubscriptionEvent> {
  const shared = { name, owner_name, is_test: isTest };
  return rule.type === 'digest'
    ? {
        kind: 'digest',
        data: { ...shared, ...(await composeDigest(context, rule, through)), skipped_count: skippedCount },
      }
    : { kind: 'alert', data: { ...shared, ...(await composeAlert(context, rule, through, episode)) } };
}

/** For a preview or a test. */
export async function composeNow(context: ReadContext, draft: Draft, options: { isTest: boolean }) {
  if ((await readState(context.db)).rebuild)
    throw new AppError('conflict', 'FIGURES_REBUILDING', 'The figures are being rebuilt. Try again when that is done.');
  return compose(context, draft, lastDayDueForSeal(context.clock.now()), options);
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

function episodeAfter({ state, since, usual }: Alert, before: Draft['episode']): Draft['episode'] {
  return state === 'firing' && since ? (before ?? { since, usual }) : null;
}

async function check(context: ReadContext, subscription: StoredSubscription, through: BusinessDay): Promise<Check> {
  const { rule, due_at, episode } = subscription;
  const daysLate = countDays({ from: businessDayOf(new Date(due_at)), to: addDays(through, 1) }) - 1;
  const event = await compose(context, subscription, through, {
    skippedCount: Math.floor(daysLate / daysInPeriod(rule)),
  });
  if (event.kind === 'digest') return { through, reading: null, episode: null, event };
  const { verdict, value, usual } = event.data;
  const after = episodeAfter(event.data, episode);
  const isNews = (after === null) !== (episode === null);
  return { through, reading: { verdict, value, usual }, episode: after, event: isNews ? event : null };
}

/** Sends each digest and checks each alert that is due. One whose figures are not settled stays due. */
export async function checkDue(context: Stores, signal: AbortSignal): Promise<void> {
  const { db, log, clock, logger } = context;
  const now = clock.now();
  const due = await listDue(db, now);
  if (due.length === 0) return;
  // Reports that wait in the log would look like a fall.
  await log.waitForReader('warehouse', signal);
  for (const subscription of due) {
    signal.throwIfAborted();
    const through = lastDayDue(subscription, now);
    if (!(await isSettled(db, through))) continue;
    try {
      const checked = await check(context, subscription, through);
      // A rebuild may have emptied the figures while they were read.
      if (!(await readState(db)).rebuild) await recordCheck(db, subscription, checked, now);
    } catch (error) {
      // It stays due, and holds up no other.
      reportFailure(logger.child({ subscription_id: subscription.subscription_id }), LOOP, error);
    }
  }
}

export const startSubscriptions = (context: Stores): BackgroundLoop =>
  startLoop({ name: LOOP, idleMs: POLL_MS, logger: context.logger }, async (signal) => {
    await checkDue(context, signal);
    return false;
  });
