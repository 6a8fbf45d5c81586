// The client shares this, and needs no library but zod.
import { z } from 'zod';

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
export const reportTime = readAsTime(toIsoTime);

/** Platforms often give only the day. Its midnight in UTC lies on that day in Singapore too. */
export const publicationTime = readAsTime((text) => toIsoTime(text.replace(DAY_ALONE, '$1-$2-$3T00:00:00Z')));
