// Digests and alerts. Both are subscriptions: a rule, an hour, and the places that its messages go to.
import { z } from 'zod';
import { DIGEST_MEASURES, EXPLORE_MEASURES, fieldsOf } from '../figures.ts';
import { refusedAs } from '../faults.ts';
import { LANGUAGES } from '../language.ts';
import { MAX_DIGEST_QUERIES } from '../subscribed-queries.ts';
import { businessDay, count, idText, pageQuery, time, userText } from './common.ts';
import { explanationSchema } from './explain.ts';
import { exploreFiltersSchema } from './explore.ts';
import { ATTENTION_REASONS } from './packages.ts';
import { shortName } from './people.ts';

const MAX_FILTER_VALUES = 100;
const MAX_DESTINATIONS = 20;

export const SUBSCRIPTION_KINDS = ['digest', 'alert'] as const;

// Explore takes an empty list, which allows nothing. Here it could only be a mistake.
const usableFilters = z.refine<Record<string, string[] | undefined>>(
  (filters) =>
    Object.values(filters).every((values) => !values || (values.length > 0 && values.length <= MAX_FILTER_VALUES)),
  refusedAs('FILTER_SIZE', `Expected 1 to ${MAX_FILTER_VALUES} values in each filter`, { max: MAX_FILTER_VALUES }),
);
const period = z.enum(['day', 'week']).describe('Yesterday, or the 7 days up to yesterday');

const digestRule = z.strictObject({
  type: z.literal('digest'),
  period,
  weekday: z.int().min(1).max(7).default(1).describe('When a weekly digest is sent. 1 is Monday'),
  filters: exploreFiltersSchema.pick({ package_id: true }).check(usableFilters).default({}),
  saved_query_ids: z
    .array(idText)
    .max(MAX_DIGEST_QUERIES)
    .overwrite((ids) => [...new Set(ids)])
    .optional()
    .describe('Each is shown as a small table. `filters` do not apply to them'),
});
export type DigestRule = z.infer<typeof digestRule>;

const watched = {
  measure: z.enum(EXPLORE_MEASURES),
  period,
  filters: exploreFiltersSchema.omit({ business_day: true, week: true, month: true }).check(usableFilters).default({}),
};
const thresholdRule = z
  .strictObject({ type: z.enum(['above', 'below']), ...watched, threshold: z.number().min(0).max(1e15) })
  .refine(({ measure, threshold }) => measure !== 'ingest_rate' || threshold <= 1, {
    ...refusedAs('RATE_OVER_ONE', 'Expected a rate from 0 to 1'),
    path: ['threshold'],
  });
const fallRule = z.strictObject({
  type: z.literal('fall'),
  ...watched,
  percent: z.int().min(1).max(100).default(50).describe('By how much of the usual it must fall'),
});
const alertRule = z.discriminatedUnion('type', [thresholdRule, fallRule]);
export type AlertRule = z.infer<typeof alertRule>;

const watchedQuery = {
  saved_query_id: idText,
  period: period.describe('What {from: Date} and {to: Date} get: yesterday, or the 7 days up to yesterday'),
};
const anyRowsRule = z.strictObject({ type: z.literal('query_rows'), ...watchedQuery });
const columnRule = z.strictObject({
  type: z.enum(['query_above', 'query_below']),
  ...watchedQuery,
  column: userText.min(1).max(200).describe('A number. The alert fires when it passes the threshold in any row'),
  threshold: z.number().min(-1e15).max(1e15),
});
const queryRule = z.discriminatedUnion('type', [anyRowsRule, columnRule]);
export type QueryRule = z.infer<typeof queryRule>;

export const subscriptionRule = z.discriminatedUnion('type', [
  digestRule,
  thresholdRule,
  fallRule,
  anyRowsRule,
  columnRule,
]);
export type SubscriptionRule = z.infer<typeof subscriptionRule>;

export function savedQueryIdsOf(rule: SubscriptionRule): string[] {
  if (rule.type === 'digest') return rule.saved_query_ids ?? [];
  return 'saved_query_id' in rule ? [rule.saved_query_id] : [];
}

export const kindOfRule = ({ type }: SubscriptionRule) => (type === 'digest' ? 'digest' : 'alert');

const distinct = (items: string[]) => [...new Set(items)].sort();
const settings = z.strictObject({
  name: shortName,
  rule: subscriptionRule,
  hour: z.int().min(3).max(23).describe('In Singapore. A day is sealed at 02:00'),
  language: z.enum(LANGUAGES).describe('Of its e-mail. A webhook has its own, and the inbox follows its reader'),
  addresses: z
    .array(z.email().max(254).toLowerCase())
    .max(MAX_DESTINATIONS)
    .overwrite(distinct)
    .describe('Each gets an e-mail of its own'),
  webhook_ids: z.array(idText).max(MAX_DESTINATIONS).overwrite(distinct),
  is_paused: z.boolean(),
});
export type SubscriptionSettings = z.infer<typeof settings>;

export const subscriptionRequest = settings.extend({
  hour: settings.shape.hour.default(9),
  language: settings.shape.language.default('zh'),
  addresses: settings.shape.addresses.default([]),
  webhook_ids: settings.shape.webhook_ids.default([]),
  is_paused: settings.shape.is_paused.default(false),
  owner_user_id: idText.optional().describe('Whose inbox it goes to. Only an admin may name another user'),
});
export type SubscriptionRequest = z.infer<typeof subscriptionRequest>;

export const subscriptionChange = settings.partial();
export type SubscriptionChange = Partial<SubscriptionSettings>;

export const previewRequest = settings.pick({ name: true, rule: true });
export const subscriptionParams = z.object({ subscription_id: idText });

export const subscriptionsQuery = pageQuery.extend({
  mine: z.stringbool().default(false).describe('Only an admin sees those of others'),
});
export type SubscriptionsQuery = z.infer<typeof subscriptionsQuery>;

const readingSchema = z.object({
  verdict: z
    .enum(['met', 'not_met', 'too_few', 'no_history', 'not_reported'])
    .describe('The last three neither fire an alert nor let it recover'),
  value: z.number().nullable(),
  usual: z.number().nullable(),
});
export type Reading = z.infer<typeof readingSchema>;

const episodeSchema = z.object({ since: businessDay, usual: z.number().nullable() });
export type Episode = z.infer<typeof episodeSchema>;

const queryFailure = z.object({
  reason: z.enum([
    'deleted',
    'not_shared',
    'not_allowed',
    'not_own',
    'failed',
    'no_column',
    'not_a_number',
    'too_many_rows',
  ]),
  message: z.string().optional().describe('Why it `failed`. It can quote the query, so no digest holds it'),
  fault: z
    .object({ code: z.string(), values: z.record(z.string(), z.union([z.string(), z.number()])).optional() })
    .optional(),
});
export type QueryFailure = z.infer<typeof queryFailure>;

const subscribedQuery = z.object({ saved_query_id: z.string(), name: z.string(), failure: queryFailure.nullable() });
export type SubscribedQuery = z.infer<typeof subscribedQuery>;

const queryTable = z.object({
  columns: z.array(z.object({ name: z.string(), is_number: z.boolean() })),
  rows: z.array(z.array(z.string().nullable())).describe('The first few, as text'),
  row_count: count,
  column_count: count,
  days: z.record(z.string(), businessDay).describe('The ends of the period that the query took as parameters'),
  is_truncated: z.boolean().describe('The result was cut at its limit, so `row_count` may be too low'),
});
export type QueryTable = z.infer<typeof queryTable>;

const shownQuery = subscribedQuery.extend({ table: queryTable.nullable() });
export type ShownQuery = z.infer<typeof shownQuery>;

const headingFields = {
  name: z.string(),
  owner_name: z.string(),
  from: businessDay,
  to: businessDay,
  has_sample_data: z.boolean(),
  is_test: z.boolean(),
};

const messageFields = {
  ...headingFields,
  names: z.record(z.string(), z.string()).describe('By id, the packages and sources that it mentions'),
  sample_ids: z.array(z.string()).describe('Those of them that are sample data'),
  compare: z.object({ from: businessDay, to: businessDay }).describe('The days that `causes` are measured against'),
  causes: explanationSchema.shape.parts.describe("The largest of Explain's parts"),
};

const digestFigures = z.object(fieldsOf(DIGEST_MEASURES, () => z.number().nullable()));

export const digestEvent = z.object({
  kind: z.literal('digest'),
  data: z.object({
    ...messageFields,
    rule: digestRule,
    figures: digestFigures,
    previous: digestFigures,
    packages: z.array(
      z.object({
        package_id: z.string(),
        ingested_count: count,
        previous_ingested_count: count,
        has_fallen: z.boolean(),
        attention_reasons: z.array(z.enum(ATTENTION_REASONS)),
      }),
    ),
    more_package_count: count.describe('Packages to look at that are not listed'),
    skipped_count: count.describe('Earlier periods that came due and were not sent'),
    queries: z.array(shownQuery).optional(),
  }),
});
export type Digest = z.infer<typeof digestEvent>['data'];

const episodeFields = {
  state: z.enum(['firing', 'recovered', 'quiet']).describe('Only a test or a preview can be quiet'),
  ...readingSchema.shape,
  since: businessDay.nullable().describe('The last day of the period in which the episode began'),
};

const figureAlert = z.object({ ...messageFields, rule: alertRule, ...episodeFields });
export type Alert = z.infer<typeof figureAlert>;

const queryAlert = z.object({ ...headingFields, rule: queryRule, ...episodeFields, query: shownQuery });
export type QueryAlert = z.infer<typeof queryAlert>;

const failureNotice = z
  .object({ ...headingFields, state: z.literal('failed'), queries: z.array(subscribedQuery) })
  .describe("Saved queries of a digest or an alert that cannot be run. It goes only to the owner's inbox");
export type FailureNotice = z.infer<typeof failureNotice>;

export const alertEvent = z.object({
  kind: z.literal('alert'),
  data: z.union([figureAlert, queryAlert, failureNotice]),
});

export const subscriptionEventSchema = z.discriminatedUnion('kind', [digestEvent, alertEvent]);
export type SubscriptionEvent = z.infer<typeof subscriptionEventSchema>;

export const deliveryStatus = z.enum(['pending', 'delivered', 'failed']);

export const subscriptionSchema = z.object({
  subscription_id: z.string(),
  owner_user_id: z.string(),
  owner_name: z.string(),
  ...settings.shape,
  names: messageFields.names,
  sample_ids: messageFields.sample_ids,
  status: z.enum(['active', 'paused', 'owner_disabled', 'packages_deleted']),
  next_at: time.nullable().describe('Null unless it is active'),
  is_waiting: z.boolean().describe('It is due, and goes ahead once the warehouse has caught up'),
  checked_at: time.nullable(),
  checked_through: businessDay.nullable(),
  reading: readingSchema.nullable().describe("What an alert's last check found"),
  episode: episodeSchema.nullable().describe('Set while an alert is firing'),
  last_message: z
    .object({
      notification_id: z.string(),
      created_at: time,
      is_test: z.boolean(),
      deliveries: z.array(
        z.object({
          delivery_id: z.string(),
          address: z.string().nullable(),
          webhook_name: z.string().nullable(),
          status: deliveryStatus,
          attempts: count,
          error: z.string().nullable(),
          next_attempt_at: time.nullable(),
        }),
      ),
    })
    .nullable(),
  saved_queries: z.array(subscribedQuery).describe('Those of its rule, each with its failure at the last check'),
  created_at: time,
});
export type Subscription = z.infer<typeof subscriptionSchema>;

export const destinationsSchema = z.object({
  is_mail_configured: z.boolean(),
  mail_domains: z.array(z.string()),
  webhooks: z.array(
    z.object({ webhook_id: z.string(), name: z.string(), kinds: z.array(z.string()), is_enabled: z.boolean() }),
  ),
});
export type Destinations = z.infer<typeof destinationsSchema>;
