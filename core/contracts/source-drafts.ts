import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { addressIn } from '../platforms/account-key.ts';
import { queryKeyOf } from '../query-key.ts';
import { PLATFORMS, POLICY_STATUSES, PRIORITIES, SCHEDULE_PERIODS } from '../vocabulary.ts';
import { idText, userText } from './common.ts';
import { draftRevision } from './packages.ts';

export const MAX_SOURCE_CHARACTERS = { query: 500, url: 2000, name: 200 };

const text = (maxCharacters: number, base = userText.trim()) =>
  base
    .refine((value) => value.length <= 2 * maxCharacters && [...value].length <= maxCharacters, {
      ...refusedAs('TOO_LONG', `Longer than ${maxCharacters} characters`, { max: maxCharacters }),
      abort: true,
    })
    .refine((value) => queryKeyOf(value) !== '', refusedAs('REQUIRED', 'Must not be blank'));

const name = text(MAX_SOURCE_CHARACTERS.name);
const placement = { platform: z.enum(PLATFORMS), category_l1: name, category_l2: name, category_l3: name };
// A Query is stored as typed, so it is not trimmed.
const query = { query_text: text(MAX_SOURCE_CHARACTERS.query, userText), origin: z.enum(['direct', 'combination']) };
const account = { account_url: text(MAX_SOURCE_CHARACTERS.url).overwrite(addressIn), account_name: name };
const schedule = {
  priority: z.enum(PRIORITIES).default('normal'),
  schedule_period: z.literal(SCHEDULE_PERIODS),
  is_period_locked: z.boolean().optional(),
  // Any status, so that a listed source can be sent as it is.
  status: z.enum(POLICY_STATUSES).optional().describe('With `paused`, it is published paused'),
};

/** The part of a source that goes through the draft. A Query has no account fields, and the other way round. */
export const sourceFieldsSchema = z.object({ ...z.object({ ...query, ...account }).partial().shape, ...placement });
export type SourceFields = z.infer<typeof sourceFieldsSchema>;

export const sourceChangesSchema = sourceFieldsSchema.partial();
export type SourceChanges = z.infer<typeof sourceChangesSchema>;

export const newQuerySchema = z.object({
  ...query,
  origin: query.origin.default('direct'),
  ...placement,
  ...schedule,
  draft_revision: draftRevision,
});
export type NewQuery = z.infer<typeof newQuerySchema>;

export const newAccountSchema = z.object({ ...account, ...placement, ...schedule, draft_revision: draftRevision });
export type NewAccount = z.infer<typeof newAccountSchema>;

export const sourceCopySchema = z.object({
  package_id: idText.describe('The package whose draft gets the copy'),
  draft_revision: draftRevision,
});
export type SourceCopy = z.infer<typeof sourceCopySchema>;
