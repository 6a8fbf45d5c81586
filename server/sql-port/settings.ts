// A setting is honoured if it only lowers a limit or changes how an answer is printed. Any other is ignored in the URL,
// where drivers add their own, and refused in a SETTINGS clause, where somebody meant it.
import { z } from 'zod';
import { OUTPUT_SETTINGS, type OutputSettings } from '../../infra/clickhouse/output-settings.ts';
import { OLDEST_NATIVE_REVISION } from '../../infra/clickhouse/native-blocks.ts';
import type { Printing } from '../../warehouse/analyst/print-query.ts';
import { Refusal } from './errors.ts';

/** The engine's own defaults, which drivers count on, where POST /sql has others. */
const DEFAULTS: OutputSettings = {
  date_time_output_format: 'simple',
  output_format_json_named_tuples_as_objects: '1',
  output_format_json_quote_64bit_integers: '0',
  output_format_json_quote_decimals: '0',
};

/** As in ClickHouse, 0 asks for no limit. */
const numberOrNone = (pattern: RegExp, expected: string) =>
  z
    .string()
    .regex(pattern, `must be ${expected}`)
    .transform((text) => Math.min(Number(text), Number.MAX_SAFE_INTEGER) || undefined)
    .optional();
const count = numberOrNone(/^\d+$/, 'a whole number');
// It is printed for every NULL, and the limit on an answer's size reckons with a short one.
const nullText = z.string().max(8, 'holds at most 8 characters').optional();

const settingsSchema = z.object({
  ...Object.fromEntries(OUTPUT_SETTINGS.map((name) => [name, z.string().max(64, 'is too long').optional()])),
  format_csv_null_representation: nullText,
  format_tsv_null_representation: nullText,
  session_timezone: z
    .string()
    .regex(/^[\w/+-]{0,64}$/, 'must name a time zone')
    .transform((name) => name || undefined)
    .optional(),
  max_execution_time: numberOrNone(/^\d+(\.\d+)?$/, 'a number of seconds'),
  max_result_rows: count,
  result_overflow_mode: z.enum(['throw', 'break'], 'must be throw or break').optional(),
  limit: count,
  offset: count,
  client_protocol_version: count.refine(
    (revision) => !revision || revision >= OLDEST_NATIVE_REVISION,
    `must be ${OLDEST_NATIVE_REVISION} or later`,
  ),
});

/** To ignore one of these would answer with rows that the client meant to leave out. */
const FILTERS = ['additional_table_filters', 'additional_result_filter'];

export function printingOf(inUrl: Map<string, string>, inClause: [string, string][]): Printing {
  const refused =
    inClause.find(([name]) => !Object.hasOwn(settingsSchema.shape, name))?.[0] ??
    FILTERS.find((name) => !/^(\{\})?$/.test(inUrl.get(name) ?? ''));
  if (refused) throw new Refusal('READONLY', `The setting ${refused} cannot be changed here.`);

  const given = new Map([...inUrl, ...inClause]);
  const { data, error } = settingsSchema.safeParse(Object.fromEntries(given));
  if (error) {
    const faults = error.issues.map(({ path, message }) => `The setting ${String(path[0])} ${message}.`);
    throw new Refusal('BAD_ARGUMENTS', faults.join(' '));
  }
  if (
    data.client_protocol_version &&
    /^(1|true)$/i.test(given.get('output_format_native_encode_types_in_binary_format') ?? '')
  ) {
    throw new Refusal('BAD_ARGUMENTS', 'With client_protocol_version, Native names its types only as text.');
  }
  const isCut = data.result_overflow_mode === 'break';
  const cuts = [data.limit, isCut ? data.max_result_rows : undefined].filter((rows) => rows !== undefined);
  return {
    settings: { ...DEFAULTS, ...data },
    seconds: data.max_execution_time,
    mostRows: isCut ? undefined : data.max_result_rows,
    limit: cuts.length > 0 ? Math.min(...cuts) : undefined,
    offset: data.offset,
    nativeRevision: data.client_protocol_version,
  };
}
