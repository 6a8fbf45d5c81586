import { messageOf } from '../core/errors.ts';
import type { Stores } from '../infra/stores.ts';
import { storeReports } from '../warehouse/write/store-reports.ts';
import { holdReports, keepPlacedReports, resolveHeldReports } from './held-reports.ts';
import { copiesForScheduler } from './queues/scheduler-copies.ts';
import { sortReports, type Arrival, type CountedArrival, type HeldArrival } from './sort-reports.ts';

// ClickHouse's errors for a value that it cannot parse, convert or fit. Any other is an outage, to be waited out.
const DATA_ERROR =
  /\b(CANNOT_PARSE_\w+|CANNOT_CONVERT_TYPE|INCORRECT_DATA|TYPE_MISMATCH|ARGUMENT_OUT_OF_BOUND|DECIMAL_OVERFLOW|VALUE_IS_OUT_OF_RANGE_OF_DATA_TYPE|TOO_LARGE_(ARRAY|STRING)_SIZE|VIOLATED_CONSTRAINT)\b/;

const isDataError = (error: unknown): boolean =>
  error instanceof Error && DATA_ERROR.test('type' in error && error.type ? String(error.type) : error.message);

/** Stores or holds every report of a batch. Safe to repeat. */
export async function ingestReports(stores: Stores, arrivals: Arrival[]): Promise<void> {
  const { held, counted } = await sortReports(stores, arrivals);
  const refused = await storeWhatFits(stores, counted);
  held.push(...refused);
  await holdReports(stores, held);
  if (held.length > 0)
    stores.logger.warn({ count: held.length, first: held[0]?.fault }, 'Reports were held, not counted');

  const refusedMessages = new Set(refused.map(({ message }) => message));
  const stored = counted.filter(({ message }) => !refusedMessages.has(message));
  const copies = copiesForScheduler(stored);
  if (copies.length > 0) await stores.log.append(copies, { isFromReader: true });
  await keepPlacedReports(stores, stored);
  await resolveHeldReports(stores.db, stored);
}

/** Halves a batch that the warehouse refuses for its data, until the culprits stand alone. Gives those. */
async function storeWhatFits(stores: Stores, arrivals: CountedArrival[]): Promise<HeldArrival[]> {
  try {
    await storeReports(
      stores,
      arrivals.map(({ row }) => row),
    );
    return [];
  } catch (error) {
    if (!isDataError(error)) throw error;
    const fault = { code: 'WAREHOUSE_REFUSED', detail: messageOf(error) };
    if (arrivals.length === 1) return arrivals.map((arrival) => ({ ...arrival, queue: 'quality', fault }));
    const middle = Math.floor(arrivals.length / 2);
    const first = await storeWhatFits(stores, arrivals.slice(0, middle));
    return first.concat(await storeWhatFits(stores, arrivals.slice(middle)));
  }
}
