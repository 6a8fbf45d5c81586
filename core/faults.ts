import type { z } from 'zod';
import type { MessageValues } from './language.ts';

/** What is wrong with a request, apart from any language, so that a page can say it in its user's. */
export interface Fault {
  code: string;
  values?: MessageValues;
  field?: string;
  /** Of a file. */
  line?: number;
}

/** The options of a refinement that a page can meet: its English sentence, and its fault. */
export const refusedAs = (code: string, error: string, values?: MessageValues) => ({ error, params: { code, values } });

const TYPE_FAULTS: Partial<Record<string, string>> = { string: 'NOT_TEXT', number: 'NOT_A_NUMBER', int: 'NOT_WHOLE' };
const FORMAT_FAULTS: Partial<Record<string, string>> = { date: 'NOT_A_DAY', datetime: 'NOT_A_TIME' };

export function faultOf(issue: z.core.$ZodIssue): Fault {
  switch (issue.code) {
    case 'invalid_type':
      // An issue keeps no input, so only its sentence tells a missing value from a wrong one.
      if (/received (undefined|null)$/.test(issue.message)) return { code: 'REQUIRED' };
      return { code: TYPE_FAULTS[issue.expected] ?? 'WRONG_FORMAT' };
    case 'too_small': {
      const values = { min: Number(issue.minimum) };
      if (issue.origin === 'string') return values.min === 1 ? { code: 'REQUIRED' } : { code: 'TOO_SHORT', values };
      return { code: issue.origin === 'array' ? 'TOO_FEW' : 'TOO_SMALL', values };
    }
    case 'too_big': {
      const values = { max: Number(issue.maximum) };
      if (issue.origin === 'string') return { code: 'TOO_LONG', values };
      return { code: issue.origin === 'array' ? 'TOO_MANY' : 'TOO_BIG', values };
    }
    case 'invalid_value':
      return { code: 'NOT_ONE_OF', values: { allowed: issue.values.map(String).join(', ') } };
    case 'invalid_format':
      return { code: FORMAT_FAULTS[issue.format] ?? 'WRONG_FORMAT' };
    case 'unrecognized_keys':
      return { code: 'UNKNOWN_FIELDS', values: { names: issue.keys.join(', ') } };
    case 'custom':
      return (issue.params as Fault | undefined) ?? { code: 'OTHER', values: { reason: issue.message } };
    default:
      return { code: 'WRONG_FORMAT' };
  }
}
