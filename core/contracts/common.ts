import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { isBlank, isStorable } from '../text.ts';
import { PLATFORMS } from '../vocabulary.ts';

export const time = z.string().meta({ format: 'date-time' });
export const count = z.int().min(0);
export const share = z.number().min(0).max(1);
export const bilingual = z.object({ en: z.string(), zh: z.string() });

/** Text from a user. Every string in a request builds on this, so none can reach a database that would refuse it. */
export const userText = z.string().refine(isStorable, refusedAs('BROKEN_TEXT', 'Contains NUL or a broken character'));
export const idText = userText.min(1).max(256);

/** Empty text is left to `min`, so that it is refused once. */
export const notBlank = z.refine<string>(
  (text) => text === '' || !isBlank(text),
  refusedAs('REQUIRED', 'Must not be blank'),
);
/** A name or a reason that must be given. */
export const requiredText = (most: number) => userText.trim().min(1).max(most).check(notBlank);

export const fingerprint = idText
  .optional()
  .describe('As it was answered before. If it no longer stands for what would be changed, the answer is 409');

export const businessDay = z.iso
  .date()
  .refine(
    (day) => day >= '1982' && day < '2149',
    refusedAs('DAY_OUT_OF_RANGE', 'Expected a day between 1982 and 2148'),
  );

export const comparedRangeSchema = z.object({
  from: businessDay,
  to: businessDay,
  until: time
    .nullable()
    .describe('Set when it stands against an unfinished day: the moment of `to` after which no run counts'),
});
export type ComparedRange = z.infer<typeof comparedRangeSchema>;

/** An http or https URL with no user name or password. */
export const isWebUrl = (text: string) =>
  /^https?:\/\//i.test(text) && URL.canParse(text) && !new URL(text).username && !new URL(text).password;

export const MAX_PAGE_SIZE = 1000;
export const pageQuery = z.object({
  page_size: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(50),
  page_token: z.string().max(4096).optional(),
});

/** What every list can be narrowed by. A list extends this with the `status` values that its rows can have. */
export const listFilters = z.object({
  keyword: userText.trim().max(500).optional().describe('Literal text, in any letter case'),
  platform: z.enum(PLATFORMS).optional(),
  from: businessDay.optional().describe('The first business day'),
  to: businessDay.optional().describe('The last business day'),
});

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next_page_token: z.string().nullable() });

export const packageParams = z.object({ package_id: idText });

const faultSchema = z.object({
  code: z.string(),
  values: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
  field: z.string().optional(),
  line: z.int().optional(),
});

export const errorSchema = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    details: z.unknown().optional(),
    faults: z
      .array(faultSchema)
      .optional()
      .describe('What `message` says, for a client that words it in another language'),
  }),
});
