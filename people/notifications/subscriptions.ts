// Digests and alerts: who gets which, and when. What they say is worked out in warehouse/subscriptions/.
import { isDeepStrictEqual } from 'node:util';
import type { BusinessDay } from '../../core/calendar.ts';
import { HOUR, type Clock } from '../../core/clock.ts';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import {
  kindOfRule,
  savedQueryIdsOf,
  type Destinations,
  type Episode,
  type FailureNotice,
  type Reading,
  type SubscribedQuery,
  type Subscription,
  type SubscriptionChange,
  type SubscriptionEvent,
  type SubscriptionRequest,
  type SubscriptionRule,
  type SubscriptionSettings,
  type SubscriptionsQuery,
} from '../../core/contracts/subscriptions.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { may, rolesWith, type Actor } from '../../core/roles.ts';
import { nextDueTime } from '../../core/subscription-schedule.ts';
import { toStorableJson } from '../../core/text.ts';
import { onlyRow, type Database, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../../infra/postgres/sql.ts';
import { recordAudit, type AuditEntry } from '../audit.ts';
import { isQueryOpenTo } from '../sharing.ts';
import { requireUser } from '../users.ts';
import { notifySubscribers } from './inbox.ts';
import { requireMailTo } from './mail.ts';
import { requireDeliveryOn, type DeliverySettings } from './outbox.ts';

const MAX_PER_USER = 50;
const MAX_TESTS_IN_AN_HOUR = 10;

interface Reader {
  db: Queryable;
  clock: Clock;
}

interface Context {
  db: Database;
  clock: Clock;
  settings: DeliverySettings;
}

export interface StoredSubscription extends Omit<Subscription, 'last_message' | 'names' | 'sample_ids' | 'is_waiting'> {
  revision: number;
  due_at: string;
}

const KIND = sql`CASE s.rule ->> 'type' WHEN 'digest' THEN 'digest' ELSE 'alert' END`;

/** A saved query goes by its present name for as long as the owner can see it. */
const SAVED_QUERIES = sql`
  SELECT coalesce(jsonb_agg(entry || jsonb_strip_nulls(jsonb_build_object('name', q.name)) ORDER BY place), '[]')
  FROM jsonb_array_elements(s.saved_queries) WITH ORDINALITY AS kept (entry, place)
  LEFT JOIN saved_query q
    ON q.saved_query_id = entry ->> 'saved_query_id' AND ${isQueryOpenTo(sql`s.owner_user_id`)}`;

/** Each subscription with its status. Nothing is stored for a disabled owner or a deleted package, so nothing lags. */
const SUBSCRIPTIONS = sql`
  SELECT *, CASE WHEN status = 'active' THEN due_at END AS next_at FROM (
    SELECT s.subscription_id, s.owner_user_id, u.username AS owner_name, s.name, s.rule, s.hour, s.language, s.addresses,
      s.is_paused, s.revision, s.due_at, s.checked_at, s.checked_through, s.reading, s.episode, s.created_at,
      (${SAVED_QUERIES}) AS saved_queries,
      ARRAY(
        SELECT webhook_id FROM webhook WHERE webhook_id = ANY (s.webhook_ids) AND ${KIND} = ANY (kinds) ORDER BY 1
      ) AS webhook_ids,
      CASE
        WHEN s.is_paused THEN 'paused'
        WHEN u.is_disabled OR u.role::text <> ALL (${rolesWith('read')}::text[]) THEN 'owner_disabled'
        WHEN s.rule -> 'filters' -> 'package_id' IS NOT NULL AND NOT EXISTS (
          SELECT FROM strategy_package p
          WHERE p.deleted_at IS NULL AND s.rule -> 'filters' -> 'package_id' @> to_jsonb(p.package_id)
        ) THEN 'packages_deleted'
        ELSE 'active'
      END AS status
    FROM subscription s JOIN app_user u ON u.user_id = s.owner_user_id
  ) stated`;

const LAST_MESSAGE = sql`
  SELECT json_build_object(
    'notification_id', n.notification_id, 'created_at', n.created_at, 'is_test', n.data -> 'is_test',
    'deliveries', ARRAY(
      SELECT json_build_object(
        'delivery_id', d.delivery_id, 'address', d.address, 'webhook_name', w.name, 'status', d.status,
        'attempts', d.attempts, 'error', d.error, 'next_attempt_at', d.next_attempt_at
      )
      FROM delivery d LEFT JOIN webhook w USING (webhook_id)
      WHERE d.notification_id = n.notification_id ORDER BY d.delivery_id
    )
  )
  FROM notification n WHERE n.subscription_id = listed.subscription_id ORDER BY n.notification_id DESC LIMIT 1`;

const filteredBy = (dimension: string) =>
  sql`SELECT jsonb_array_elements_text(listed.rule -> 'filters' -> ${dimension}::text)`;

const NAMES = sql`
  SELECT coalesce(json_object_agg(id, label), '{}') AS names, coalesce(array_agg(id) FILTER (WHERE is_sample), '{}') AS sample_ids
  FROM (
    SELECT package_id AS id, name AS label, is_sample FROM strategy_package WHERE package_id IN (${filteredBy('package_id')})
    UNION ALL
    SELECT source_id, label, is_sample FROM source JOIN strategy_package USING (package_id)
    WHERE source_id IN (${filteredBy('source_id')})
  ) mentioned`;

const select = ({ db, clock }: Reader, filter: Sql, limit = 1) =>
  db.query<StoredSubscription & Subscription>(sql`
    SELECT *, (${LAST_MESSAGE}) AS last_message, coalesce(next_at <= ${clock.now()}, false) AS is_waiting
    FROM (${SUBSCRIPTIONS}) listed, LATERAL (${NAMES}) named
    WHERE ${filter} ORDER BY subscription_id LIMIT ${limit}`);

const isAdmin = (actor: Actor) => may(actor.role, 'administer');

/** An admin finds everybody's, and others only their own. */
export async function requireSubscription(reader: Reader, actor: Actor, id: string) {
  const [found] = await select(
    reader,
    allOf(sql`subscription_id = ${id}`, !isAdmin(actor) && sql`owner_user_id = ${actor.userId}`),
  );
  if (!found) throw new AppError('not_found', 'SUBSCRIPTION_NOT_FOUND', `You have no digest or alert ${id}.`);
  return found;
}

async function lockSubscription(tx: Transaction, clock: Clock, actor: Actor, id: string) {
  await tx.query(sql`SELECT FROM subscription WHERE subscription_id = ${id} FOR NO KEY UPDATE`);
  return requireSubscription({ db: tx, clock }, actor, id);
}

export async function listSubscriptions(
  reader: Reader,
  actor: Actor,
  { page_size, page_token, mine }: SubscriptionsQuery,
): Promise<Page<Subscription>> {
  const after = readPageToken(page_token, idText);
  const filter = allOf(
    after && sql`subscription_id > ${after}`,
    (mine || !isAdmin(actor)) && sql`owner_user_id = ${actor.userId}`,
  );
  return toPage(await select(reader, filter, page_size + 1), page_size, (row) => row.subscription_id);
}

/** Single addresses that an admin has allowed are not told to every user; the domains are. */
export async function listDestinations({ db, settings: { mail } }: Context): Promise<Destinations> {
  return {
    is_mail_configured: mail !== undefined,
    mail_domains: mail?.allowedRecipients.filter((allowed) => !allowed.includes('@')) ?? [],
    webhooks: await db.query(sql`
      SELECT webhook_id, name, kinds, is_enabled FROM webhook WHERE kinds && ARRAY['digest', 'alert'] ORDER BY name`),
  };
}

/** Checks only what is new, so that a subscription whose package or address has gone can still be changed. */
async function requireKnown(
  db: Queryable,
  { mail }: DeliverySettings,
  after: SubscriptionSettings,
  before?: SubscriptionSettings,
): Promise<void> {
  const added = (of: (settings: SubscriptionSettings) => string[] | undefined) =>
    (of(after) ?? []).filter((item) => !(before && of(before)?.includes(item)));
  requireMailTo(
    mail,
    added((settings) => settings.addresses),
  );
  const kind = kindOfRule(after.rule);
  const [webhook] = await db.query<{ id: string }>(sql`
    SELECT id FROM unnest(${after.webhook_ids}::text[]) id
    WHERE NOT EXISTS (SELECT FROM webhook WHERE webhook_id = id AND ${kind} = ANY (kinds))`);
  if (webhook) {
    const message = `webhook_ids: There is no webhook ${webhook.id} that has ${kind} among its kinds.`;
    throw new AppError('invalid', 'WEBHOOK_NOT_OFFERED', message);
  }
  const [pack] = await db.query<{ id: string }>(sql`
    SELECT id FROM unnest(${added(({ rule }) => ('filters' in rule ? rule.filters.package_id : []))}::text[]) id
    WHERE NOT EXISTS (SELECT FROM strategy_package WHERE package_id = id AND deleted_at IS NULL)`);
  if (pack) throw new AppError('not_found', 'PACKAGE_NOT_FOUND', `There is no package ${pack.id}.`);
}

/** The rule's saved queries. One that is not among `known` must be open to the owner. */
async function requireQueries(
  db: Queryable,
  ownerId: string,
  rule: SubscriptionRule,
  known: SubscribedQuery[] = [],
): Promise<SubscribedQuery[]> {
  async function find(saved_query_id: string): Promise<SubscribedQuery> {
    const { role } = await requireUser(db, ownerId);
    if (!may(role, 'sql')) throw new AppError('forbidden', 'FORBIDDEN', `The role ${role} may not run a saved query.`);
    const [saved] = await db.query<{ name: string }>(sql`
      SELECT name FROM saved_query WHERE saved_query_id = ${saved_query_id} AND ${isQueryOpenTo(ownerId)}`);
    if (!saved) throw new AppError('not_found', 'SAVED_QUERY_NOT_FOUND', `There is no saved query ${saved_query_id}.`);
    return { saved_query_id, name: saved.name, failure: null };
  }
  const queries = [];
  for (const id of savedQueryIdsOf(rule))
    queries.push(known.find(({ saved_query_id }) => saved_query_id === id) ?? (await find(id)));
  return queries;
}

const settingsOf = ({ name, rule, hour, language, addresses, webhook_ids, is_paused }: SubscriptionSettings) => ({
  name,
  rule,
  hour,
  language,
  addresses,
  webhook_ids,
  is_paused,
});

function audited({ subscription_id, owner_user_id, ...rest }: StoredSubscription) {
  const { rule, ...settings } = settingsOf(rest);
  const { type, ...ruleFields } = rule;
  return { subscription_id, owner_user_id, rule_type: type, ...ruleFields, ...settings };
}

const audit = (tx: Transaction, clock: Clock, actor: Actor, entry: AuditEntry) =>
  recordAudit(tx, { actor: actor.name, at: clock.now(), package_id: null }, [entry]);

/** An alert is checked at once, and a digest waits for its hour. */
const firstDueTime = (settings: SubscriptionSettings, now: Date, checkedThrough: BusinessDay | null) =>
  settings.rule.type === 'digest' ? nextDueTime(settings, now, checkedThrough) : now;

/** Holds off the owner's other requests, which could otherwise pass a limit together. */
const lockOwner = (tx: Transaction, userId: string) =>
  tx.query(sql`SELECT FROM app_user WHERE user_id = ${userId} FOR NO KEY UPDATE`);

export function createSubscription(
  context: Context,
  actor: Actor,
  request: SubscriptionRequest,
): Promise<Subscription> {
  const { db, clock } = context;
  const { name, rule, hour, language, addresses, webhook_ids, is_paused } = request;
  const owner = request.owner_user_id ?? actor.userId;
  if (!owner) throw new AppError('conflict', 'NOT_A_USER', 'A token has no inbox. Sign in, or give owner_user_id.');
  if (owner !== actor.userId && !isAdmin(actor))
    throw new AppError('forbidden', 'FORBIDDEN', 'Only an admin may subscribe another user.');
  return db.transaction(async (tx) => {
    await requireUser(tx, owner);
    await lockOwner(tx, owner);
    const owned = await tx.query(sql`SELECT FROM subscription WHERE owner_user_id = ${owner}`);
    if (owned.length >= MAX_PER_USER)
      throw new AppError(
        'conflict',
        'TOO_MANY_SUBSCRIPTIONS',
        `A user has at most ${MAX_PER_USER} digests and alerts.`,
      );
    await requireKnown(tx, context.settings, request);
    const queries = await requireQueries(tx, owner, rule);
    const [id, now] = [newId('sub'), clock.now()];
    await tx.query(sql`
      INSERT INTO subscription (subscription_id, owner_user_id, name, rule, hour, language, addresses, webhook_ids,
        is_paused, due_at, saved_queries, created_at)
      VALUES (${id}, ${owner}, ${name}, ${JSON.stringify(rule)}::text::jsonb, ${hour}, ${language}, ${addresses},
        ${webhook_ids}, ${is_paused}, ${firstDueTime(request, now, null)}, ${toStorableJson(queries)}::text::jsonb,
        ${now})`);
    const created = await requireSubscription({ db: tx, clock }, actor, id);
    await audit(tx, clock, actor, { action: 'subscription.create', after_value: audited(created) });
    return created;
  });
}

export function changeSubscription(
  context: Context,
  actor: Actor,
  id: string,
  change: SubscriptionChange,
): Promise<Subscription> {
  const { db, clock } = context;
  return db.transaction(async (tx) => {
    const before = await lockSubscription(tx, clock, actor, id);
    const after = settingsOf({ ...before, ...change });
    if (isDeepStrictEqual(after, settingsOf(before))) return before;
    await requireKnown(tx, context.settings, after, before);
    const { name, rule, hour, language, addresses, webhook_ids, is_paused } = after;
    const now = clock.now();
    const checkedThrough = kindOfRule(rule) === kindOfRule(before.rule) ? before.checked_through : null;
    // An episode belongs to its rule, and nobody watched it during a pause.
    const startsAfresh = !isDeepStrictEqual(rule, before.rule) || is_paused !== before.is_paused;
    const known = before.saved_queries.map((query) => (startsAfresh ? { ...query, failure: null } : query));
    const queries = await requireQueries(tx, before.owner_user_id, rule, known);
    const isMoved = hour !== before.hour && new Date(before.due_at) > now;
    const unlessAfresh = isMoved ? nextDueTime(after, now, checkedThrough) : new Date(before.due_at);
    await tx.query(sql`
      UPDATE subscription SET name = ${name}, rule = ${JSON.stringify(rule)}::text::jsonb, hour = ${hour},
        language = ${language}, addresses = ${addresses}, webhook_ids = ${webhook_ids}, is_paused = ${is_paused},
        revision = revision + 1, due_at = ${startsAfresh ? firstDueTime(after, now, checkedThrough) : unlessAfresh},
        checked_through = ${checkedThrough}::text::date, saved_queries = ${toStorableJson(queries)}::text::jsonb,
        reading = CASE WHEN NOT ${startsAfresh}::boolean THEN reading END,
        episode = CASE WHEN NOT ${startsAfresh}::boolean THEN episode END
      WHERE subscription_id = ${id}`);
    const changed = await requireSubscription({ db: tx, clock }, actor, id);
    const values = { before_value: audited(before), after_value: audited(changed) };
    await audit(tx, clock, actor, { action: 'subscription.update', ...values });
    return changed;
  });
}

/** What it has put in the inbox stays there. What still waits in the outbox is dropped. */
export function deleteSubscription({ db, clock }: Context, actor: Actor, id: string): Promise<void> {
  return db.transaction(async (tx) => {
    const before = await lockSubscription(tx, clock, actor, id);
    await tx.query(sql`
      DELETE FROM delivery WHERE status = 'pending'
        AND notification_id IN (SELECT notification_id FROM notification WHERE subscription_id = ${id})`);
    await tx.query(sql`DELETE FROM subscription WHERE subscription_id = ${id}`);
    await audit(tx, clock, actor, { action: 'subscription.delete', before_value: audited(before) });
  });
}

/** Goes the way of a real message, and leaves the schedule and an alert's episode as they are. */
export function queueTest(context: Context, actor: Actor, id: string, event: SubscriptionEvent): Promise<Subscription> {
  const { db, clock, settings } = context;
  return db.transaction(async (tx) => {
    const subscription = await lockSubscription(tx, clock, actor, id);
    const { owner_user_id, addresses, webhook_ids } = subscription;
    if (addresses.length + webhook_ids.length > 0) requireDeliveryOn(settings);
    requireMailTo(settings.mail, addresses);
    await lockOwner(tx, owner_user_id);
    const { tests } = onlyRow(
      await tx.query<{ tests: number }>(sql`
        SELECT count(*) AS tests FROM notification
        WHERE user_id = ${owner_user_id} AND created_at > ${new Date(clock.now().getTime() - HOUR)}
          AND (data -> 'is_test')::boolean`),
    );
    if (tests >= MAX_TESTS_IN_AN_HOUR)
      throw new AppError('rate_limited', 'TOO_MANY_TESTS', `At most ${MAX_TESTS_IN_AN_HOUR} tests an hour for a user.`);
    await notifySubscribers(tx, subscription, event, clock.now());
    await audit(tx, clock, actor, { action: 'subscription.test', after_value: audited(subscription) });
    return requireSubscription({ db: tx, clock }, actor, id);
  });
}

export const listDue = (db: Queryable, now: Date): Promise<StoredSubscription[]> =>
  db.query(sql`SELECT * FROM (${SUBSCRIPTIONS}) listed WHERE next_at <= ${now} ORDER BY due_at, subscription_id`);

export interface Check {
  through: BusinessDay;
  reading: Reading | null;
  episode: Episode | null;
  /** Null when there is nothing to tell. */
  event: SubscriptionEvent | null;
  queries: SubscribedQuery[];
  /** Of the failures that are new. */
  notice: FailureNotice | null;
}

/** Stores the check and its message together, unless another server or a change to the subscription came first. */
export function recordCheck(db: Database, subscription: StoredSubscription, check: Check, now: Date): Promise<void> {
  const { through, reading, episode, event, queries, notice } = check;
  return db.transaction(async (tx) => {
    const won = await tx.query(sql`
      UPDATE subscription SET revision = revision + 1, due_at = ${nextDueTime(subscription, now, through)},
        checked_at = ${now}, checked_through = ${through}::text::date,
        reading = ${reading && JSON.stringify(reading)}::text::jsonb,
        episode = ${episode && JSON.stringify(episode)}::text::jsonb,
        saved_queries = ${toStorableJson(queries)}::text::jsonb
      WHERE subscription_id = ${subscription.subscription_id} AND revision = ${subscription.revision} RETURNING 1`);
    if (won.length === 0) return;
    const ownerOnly = { ...subscription, webhook_ids: [], addresses: [] };
    if (notice) await notifySubscribers(tx, ownerOnly, { kind: 'alert', data: notice }, now);
    if (event) await notifySubscribers(tx, subscription, event, now);
  });
}
