import { DateTime } from 'luxon';
import { z } from 'zod';

const LONGEST_TIME = 80;
const ALREADY_ISO = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
// A zone's name alone is not enough: CST is in China and in Chicago. After an offset, as Go and Java write it, it is ignored.
const CLOCK_AND_OFFSET =
  /^(.*[T :]\d[\d.,]*) ?(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?)(?: [A-Z]{3,5}| [+-]\d\d| ?\[[\w/+-]+\])?$/;
const DAY_THEN_CLOCK = /^\d{4}[-/]?\d\d[-/]?\d\d[T ]/;
const KEEP_OFFSET = { setZone: true };
const DAY_ALONE = /^(\d{4})[-/]?(\d\d)[-/]?(\d\d)$/;

/** The same moment in ISO 8601, or the text as it is if it names no one moment. */
function toIsoTime(text: string): string {
  if (ALREADY_ISO.test(text) || text.length > LONGEST_TIME) return text;
  const [, clock, sign = '+', hours = '00', minutes = '00'] = CLOCK_AND_OFFSET.exec(text.trim().toUpperCase()) ?? [];
  if (!clock || Number(hours) > 23 || Number(minutes) > 59) return text;
  const offset = `${sign}${hours.padStart(2, '0')}${minutes}`;
  const time = DAY_THEN_CLOCK.test(clock)
    ? DateTime.fromISO(clock.replaceAll('/', '-').replace(' ', 'T') + offset, KEEP_OFFSET)
    : DateTime.fromRFC2822(`${clock.replace(/\B[A-Z]/g, (letter) => letter.toLowerCase())} ${offset}`, KEEP_OFFSET);
  return time.toISO() ?? text;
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
