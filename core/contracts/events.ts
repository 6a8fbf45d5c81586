import { z } from 'zod';
import { PLATFORMS } from '../vocabulary.ts';
import { businessDay, count, idText, time } from './common.ts';
import { dayRangeQuery } from './figures.ts';
import { settingChangeSchema } from './versions.ts';

export const MAX_EVENTS = 1000;
export const MAX_EVENT_PACKAGES = 100;
export const NAMED_PACKAGES = 5;

/** A parameter that may be repeated. Given once, it arrives as a single value. */
const repeated = <Item extends z.ZodType<string, string>>(item: Item, most: number) =>
  z.union([z.array(item).max(most), item]).transform((given) => [given].flat() as z.output<Item>[]);

export const eventsQuery = dayRangeQuery.extend({
  package_id: repeated(idText, MAX_EVENT_PACKAGES).optional().describe('Only these packages; repeat it for several'),
  platform: repeated(z.enum(PLATFORMS), PLATFORMS.length)
    .optional()
    .describe('Leaves out the freezes and the sources of other platforms; repeat it for several'),
  source_id: idText
    .optional()
    .describe("Only what bears on this source: its own events, its package's and its platform's"),
});
export type EventsQuery = z.infer<typeof eventsQuery>;

const when = {
  business_day: businessDay.describe('The day that it bears on. For a change to figures, the day that was changed'),
  occurred_at: time.describe('When it happened; of several that are told as one, the last'),
};
const ofPackage = { package_id: z.string(), package_name: z.string(), is_sample: z.boolean() };

const publishEventSchema = z.object({
  kind: z.literal('publish'),
  ...when,
  ...ofPackage,
  version_number: z.int(),
  published_by: z.string(),
  changes: z
    .array(settingChangeSchema)
    .describe('The rules and platforms that differ from the version before; none for a first version'),
  sources: z.object({ added: count, edited: count, removed: count }),
});
export type PublishEvent = z.infer<typeof publishEventSchema>;

const packageEventSchema = z.object({ kind: z.enum(['package_pause', 'package_resume']), ...when, ...ofPackage });
export type PackageEvent = z.infer<typeof packageEventSchema>;

const sourcesEventSchema = z.object({
  kind: z.enum(['source_pause', 'source_resume', 'source_delete']),
  ...when,
  ...ofPackage,
  source_count: count.describe("A package's sources are told as one event for each hour"),
  source_label: z.string().nullable().describe('Null when there are several'),
});
export type SourcesEvent = z.infer<typeof sourcesEventSchema>;

const platformEventSchema = z.object({
  kind: z.enum(['platform_freeze', 'platform_thaw', 'platform_hold', 'platform_release']),
  ...when,
  platform: z.enum(PLATFORMS),
});
export type PlatformEvent = z.infer<typeof platformEventSchema>;

const figuresEventSchema = z.object({
  kind: z.enum(['backfill', 'backfill_undo', 'revision']),
  ...when,
  change: z
    .object({ candidate_count: z.int(), ingested_count: z.int() })
    .nullable()
    .describe('What it added to the sealed day, over all the packages. Null if the day was not sealed yet'),
  package_count: count,
  packages: z.array(z.object(ofPackage)).describe(`The ${NAMED_PACKAGES} that changed most`),
});
export type FiguresEvent = z.infer<typeof figuresEventSchema>;

const eventSchema = z.discriminatedUnion('kind', [
  publishEventSchema,
  packageEventSchema,
  sourcesEventSchema,
  platformEventSchema,
  figuresEventSchema,
]);
export type ChartEvent = z.infer<typeof eventSchema>;

export const eventsSchema = z.object({
  from: businessDay,
  to: businessDay,
  items: z.array(eventSchema).describe('By day, then by time. Deleted packages are left out'),
  is_truncated: z
    .boolean()
    .describe(`Whether a sort of event had more than ${MAX_EVENTS}, so that its oldest are left out`),
});
export type Events = z.infer<typeof eventsSchema>;
