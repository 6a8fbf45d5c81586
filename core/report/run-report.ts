// The client loads this file, so it may use no library but zod.
import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { toStorableId, toStorableText } from '../text.ts';
import { RUN_STATUSES, SOURCE_TYPES, STAGES } from '../vocabulary.ts';
import { sentRunFields, sentVideoFields } from './optional-fields.ts';

const LONGEST_TIME = 80;
const ALREADY_ISO = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
// A zone's name alone is not enough: CST is in China and in Chicago. After an offset, as Go and Java write it, it is ignored.
const CLOCK_AND_OFFSET =
  /^(.*[T :]\d[\d.,]*) ?(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?)(?: [A-Z]{3,5}| [+-]\d\d| ?\[[\w/+-]+\])?$/;
const DAY_THEN_CLOCK = /^(\d{4})[-/]?(\d\d)[-/]?(\d\d)[T ](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?$/;
const AS_IN_MAIL = /^(?:[A-Z]{3}, )?(\d\d?) ([A-Z]{3}) (\d{4}) /;
const MONTHS = ['JAN', 'FEB', 'MAR', 'APR', 'MAY', 'JUN', 'JUL', 'AUG', 'SEP', 'OCT', 'NOV', 'DEC'];
const DAY_ALONE = /^(\d{4})[-/]?(\d\d)[-/]?(\d\d)$/;

const isoTime = z.iso.datetime({ offset: true });
const twoDigits = (number: number | string) => String(number).padStart(2, '0');

/** The same moment in ISO 8601, or the text as it is if it names no one moment. */
function toIsoTime(text: string): string {
  if (ALREADY_ISO.test(text) || text.length > LONGEST_TIME) return text;
  const [, clock, sign = '+', hours = '00', minutes = '00'] = CLOCK_AND_OFFSET.exec(text.trim().toUpperCase()) ?? [];
  const inDigits = clock?.replace(
    AS_IN_MAIL,
    (_, day: string, month: string, year: string) => `${year}${twoDigits(MONTHS.indexOf(month) + 1)}${twoDigits(day)} `,
  );
  const [, year, month, day, hour, minute, second = '00', fraction = '0'] = DAY_THEN_CLOCK.exec(inDigits ?? '') ?? [];
  const time = `${year}-${month}-${day}T${hour}:${minute}:${second}.${fraction}${sign}${twoDigits(hours)}:${minutes}`;
  return isoTime.safeParse(time).success ? time : text;
}

function refusal({ input }: { input?: unknown }): string {
  const isNested = typeof input === 'object' && input !== null;
  const given = isNested
    ? '{…}'
    : JSON.stringify(input ?? null)
        .slice(0, LONGEST_TIME)
        .toWellFormed();
  return `Expected a time with an offset, such as 2026-12-20T09:00:00+08:00, but got ${given}`;
}

const readAsTime = (normalize: (text: string) => string) =>
  z
    .string({ error: refusal })
    .overwrite(normalize)
    .check(z.iso.datetime({ offset: true, error: refusal }));

/** Any unambiguous spelling of a time with its offset, given back in ISO 8601. */
const reportTime = readAsTime(toIsoTime);

/** Platforms often give only the day. Its midnight in UTC lies on that day in Singapore too. */
export const publicationTime = readAsTime((text) => toIsoTime(text.replace(DAY_ALONE, '$1-$2-$3T00:00:00Z')));

export const MAX_CANDIDATES = 5000;
export const MAX_REPORT_BYTES = 8 * 1024 * 1024;
export const MAX_REQUEST_BYTES = 64 * 1024 * 1024;
const MAX_ID_CHARACTERS = 128;
const MAX_COUNT = 2 ** 31 - 1;

const id = z
  .string()
  .min(1)
  .refine(
    (value) => value.length <= MAX_ID_CHARACTERS || [...value].length <= MAX_ID_CHARACTERS,
    refusedAs('TOO_LONG', `Too long: at most ${MAX_ID_CHARACTERS} characters`, { max: MAX_ID_CHARACTERS }),
  )
  .meta({ maxLength: MAX_ID_CHARACTERS })
  .overwrite(toStorableId);
const text = z.string().overwrite(toStorableText);
const count = z.int().min(0).max(MAX_COUNT);

export const stepSchema = z.object({
  stage: z.enum(STAGES),
  result: z.enum(['pass', 'reject']),
  processed_at: reportTime,
  rule_id: text.nullish(),
  rule_version: text.nullish(),
  reason_code: text.nullish(),
  retry_count: count.nullish(),
});

export const candidateSchema = z.object({
  candidate_id: id,
  url: text,
  title: text.nullish(),
  author: text.nullish(),
  published_at: publicationTime.nullish(),
  fetched_at: reportTime.nullish(),
  media_ref: text.nullish(),
  ...sentVideoFields,
  steps: z.array(stepSchema),
});

const countsSchema = z.object({
  candidate_count: count,
  canonical_count: count.nullish(),
  business_pass_count: count.nullish(),
  download_success_count: count.nullish(),
  asset_write_count: count,
});

/** A whole snapshot of one run: the one message of the stream. */
export const runReportSchema = z
  .object({
    run_id: id,
    revision: z.int().min(1),
    package_id: text.nullish(),
    source_type: z.enum(SOURCE_TYPES),
    source_id: id,
    account_name: text.nullish().describe("The account's display name on its platform, as this run saw it"),
    status: z.enum(RUN_STATUSES),
    error_code: text.nullish(),
    ...sentRunFields,
    started_at: reportTime,
    finished_at: reportTime.nullish(),
    candidates: z.array(candidateSchema).max(MAX_CANDIDATES).nullish(),
    counts: countsSchema.nullish(),
  })
  .superRefine((report, context) => {
    const refuse = (path: PropertyKey[], code: string, message: string) =>
      context.addIssue({ code: 'custom', path, message, params: { code } });
    if (report.status === 'failed' && !report.error_code) {
      refuse(['error_code'], 'NO_ERROR_CODE', 'A failed run needs an error_code');
    }
    if (report.candidates && report.counts) {
      refuse(['counts'], 'CANDIDATES_AND_COUNTS', 'Send candidates or counts, not both');
    }
    if (!report.candidates && !report.counts && (report.status === 'filtered' || report.status === 'succeeded')) {
      refuse(
        ['candidates'],
        'NO_CANDIDATES_OR_COUNTS',
        `A ${report.status} run needs candidates (an empty list if it found none) or counts`,
      );
    }
    const seen = new Set<string>();
    for (const [index, { candidate_id }] of report.candidates?.entries() ?? []) {
      if (seen.has(candidate_id)) {
        return refuse(['candidates', index, 'candidate_id'], 'REPEATED', 'Repeated within this run');
      }
      seen.add(candidate_id);
    }
  });

export type RunReport = z.infer<typeof runReportSchema>;
export type ReportHead = Omit<RunReport, 'candidates' | 'counts'>;
export type Candidate = z.infer<typeof candidateSchema>;
export type Step = z.infer<typeof stepSchema>;
