import { addDays, startOfDay, type BusinessDay } from './business-day.ts';
import { AppError } from './errors.ts';

type OpenRange = Partial<Record<'from' | 'to', BusinessDay | undefined>>;

export function requireForwardRange({ from, to }: OpenRange): void {
  if (from && to && from > to) throw new AppError('invalid', 'INVALID_RANGE', `from (${from}) is after to (${to}).`);
}

/** The first moment of `from` and the first after `to`. An end that is left open is null. */
export function spanOf({ from, to }: OpenRange): [start: Date | null, end: Date | null] {
  requireForwardRange({ from, to });
  return [from ? startOfDay(from) : null, to ? startOfDay(addDays(to, 1)) : null];
}
