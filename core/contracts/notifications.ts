import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { LANGUAGES } from '../language.ts';
import { businessDay, count, idText, isWebUrl, pageQuery, time, userText } from './common.ts';
import { ATTENTION_REASONS } from './packages.ts';
import { shortName } from './people.ts';
import { refusalEpisodeSchema, silenceSchema } from './platforms.ts';
import { alertEvent, deliveryStatus, digestEvent, SUBSCRIPTION_KINDS } from './subscriptions.ts';

/** Raised by the service itself. A webhook takes these by default. */
export const SERVICE_KINDS = [
  'account_paused',
  'package_needs_attention',
  'quality_alert',
  'reports_lost',
  'tasks_failed',
  'accounts_refused',
  'platform_silent',
] as const;
export type ServiceKind = (typeof SERVICE_KINDS)[number];
export const NOTIFICATION_KINDS = [...SERVICE_KINDS, ...SUBSCRIPTION_KINDS] as const;
export type NotificationKind = (typeof NOTIFICATION_KINDS)[number];
const kind = z.enum(NOTIFICATION_KINDS);

const accountPaused = z.object({
  kind: z.literal('account_paused'),
  data: z.object({ source_id: z.string(), account_name: z.string(), error_code: z.string() }),
});
const packageNeedsAttention = z.object({
  kind: z.literal('package_needs_attention'),
  data: z.object({ reasons: z.array(z.enum(ATTENTION_REASONS)) }),
});
const qualityAlert = z.object({
  kind: z.literal('quality_alert'),
  data: z.object({ count, reason_code: z.string(), run_id: z.string().nullable().describe('The first of them') }),
});
const tasksFailed = z.object({
  kind: z.literal('tasks_failed'),
  data: z.object({
    count: count.describe('Tasks that used up their retries'),
    reason_code: z.string().describe('The error code of their last attempts'),
    run_id: z.string().describe('The last attempt of the first of them'),
    from: businessDay.describe('The day on which that run began'),
  }),
});
const accountsRefused = z.object({
  kind: z.literal('accounts_refused'),
  data: refusalEpisodeSchema.extend({
    account_count: count.describe('Refused so far'),
    resumed_count: count.describe('Those of them that had been paused for it'),
  }),
});
const platformSilent = z.object({
  kind: z.literal('platform_silent'),
  data: silenceSchema.extend({
    state: z
      .enum(['silent', 'results_returned', 'no_more_runs', 'guard_off'])
      .describe('`silent` when an episode begins; otherwise why it ended'),
    run_count: count.describe('Its empty runs so far'),
    source_count: count.describe('The sources of those runs'),
    restored_count: count.nullable().describe('Sources whose slowing was taken back. Null at the end'),
    rerun_count: count.nullable().describe('Sources that were made due again. Null at the beginning'),
  }),
});
export type SilenceNews = z.infer<typeof platformSilent>['data'];
const logGap = z.object({
  partition: count,
  cause: z
    .enum(['EXPIRED', 'REPLACED'])
    .describe('Deleted from the start of the partition, or the partition was cut short or made anew'),
  first_offset: count,
  last_offset: count.nullable().describe('Null when nothing is left to tell where the partition ended'),
  last_message_at: time.nullable().describe('When the last message that was read before the gap was sent'),
});
export type LogGap = z.infer<typeof logGap>;
const reportsLost = z.object({
  kind: z.literal('reports_lost'),
  data: z.object({
    topic: z.string(),
    reader: z.enum(['scheduler', 'warehouse']),
    count: count.nullable().describe('Null when a gap has no known end'),
    gaps: z.array(logGap),
  }),
});
export type LostReports = z.infer<typeof reportsLost>['data'];
export type NotificationEvent = z.infer<
  | typeof accountPaused
  | typeof packageNeedsAttention
  | typeof qualityAlert
  | typeof reportsLost
  | typeof tasksFailed
  | typeof platformSilent
  | typeof accountsRefused
>;

const inboxFields = {
  notification_id: z.string(),
  package_id: z.string().nullable(),
  package_name: z.string().nullable(),
  is_sample: z.boolean(),
  owner: z.string().nullable(),
  is_mine: z.boolean().describe("The caller is the user linked as the package's owner, or the one who subscribed"),
  is_read: z.boolean(),
  created_at: time,
  updated_at: time,
};
export const inboxItemSchema = z.discriminatedUnion('kind', [
  accountPaused.extend(inboxFields),
  packageNeedsAttention.extend(inboxFields),
  qualityAlert.extend(inboxFields),
  reportsLost.extend(inboxFields),
  tasksFailed.extend(inboxFields),
  accountsRefused.extend(inboxFields),
  platformSilent.extend(inboxFields),
  digestEvent.extend(inboxFields),
  alertEvent.extend(inboxFields),
]);
export type InboxItem = z.infer<typeof inboxItemSchema>;

export const inboxQuery = pageQuery.extend({
  unread: z.stringbool().default(false),
  mine: z.stringbool().default(false),
  kind: kind.optional(),
  package_id: idText.optional(),
});
export type InboxQuery = z.infer<typeof inboxQuery>;

export const unreadCountSchema = z.object({ unread_count: count, mine_unread_count: count });
export type UnreadCount = z.infer<typeof unreadCountSchema>;

export const markReadRequest = z
  .object({
    notification_ids: z.array(idText).max(1000).optional(),
    all: z.literal(true).optional(),
    up_to: idText.optional().describe('The newest notification that was seen. Later ones stay unread'),
  })
  .refine(({ notification_ids, all }) => (notification_ids === undefined) !== (all === undefined), {
    error: 'Expected either notification_ids or all',
  });
export type MarkReadRequest = z.infer<typeof markReadRequest>;

const format = z.enum(['generic', 'feishu', 'slack']);
export type WebhookFormat = z.infer<typeof format>;
const language = z.enum(LANGUAGES);

const webhookSettings = z.object({
  name: shortName,
  url: userText
    .trim()
    .max(2048)
    .refine(isWebUrl, refusedAs('NOT_A_WEB_URL', 'Expected an http or https URL with no user name')),
  secret: userText.trim().min(1).max(256).nullable(),
  language,
  kinds: z.array(kind).min(1).max(NOTIFICATION_KINDS.length),
  is_enabled: z.boolean(),
});

export const webhookRequest = webhookSettings
  .partial({ secret: true, language: true, kinds: true, is_enabled: true })
  .extend({ format });
export type WebhookRequest = z.infer<typeof webhookRequest>;

export const webhookChange = webhookSettings.partial().strict();
export type WebhookChange = z.infer<typeof webhookChange>;

export const webhookParams = z.object({ webhook_id: idText });

export const webhookSchema = z.object({
  webhook_id: z.string(),
  name: z.string(),
  format,
  language,
  kinds: z.array(kind),
  is_enabled: z.boolean(),
  url_origin: z.string().describe('The rest of the URL is a secret'),
  has_secret: z.boolean(),
  created_at: time,
});
export type Webhook = z.infer<typeof webhookSchema>;

export const savedWebhookSchema = webhookSchema.extend({
  secret: z.string().optional().describe('A signing secret that the server has just made. Shown this once'),
});
export type SavedWebhook = z.infer<typeof savedWebhookSchema>;

export const webhookDeliveriesQuery = pageQuery.extend({ status: deliveryStatus.optional() });
export type WebhookDeliveriesQuery = z.infer<typeof webhookDeliveriesQuery>;

export const webhookDeliverySchema = z.object({
  delivery_id: z.string(),
  notification_id: z.string().nullable(),
  kind: z.enum([...NOTIFICATION_KINDS, 'test']),
  status: deliveryStatus,
  attempts: count,
  http_status: z.int().nullable(),
  error: z.string().nullable(),
  created_at: time,
  last_attempt_at: time.nullable(),
  next_attempt_at: time.nullable(),
});
export type WebhookDelivery = z.infer<typeof webhookDeliverySchema>;
