// From the log to the warehouse.
import { setTimeout as sleep } from 'node:timers/promises';
import { sumOf } from '../core/collections.ts';
import { messageOf } from '../core/errors.ts';
import { deliveryOf } from '../core/report/delivery.ts';
import { startLoop } from '../infra/background-loop.ts';
import type { LogRecord, Subscription } from '../infra/log/log.ts';
import type { Stores } from '../infra/stores.ts';
import { reviewPackages } from '../warehouse/read/package-health.ts';
import { advance, hasLeaderWork } from '../warehouse/write/catch-up.ts';
import { advanceLibrary, hasLibraryWork } from '../warehouse/write/library.ts';
import { refreshAuditMirror, refreshMirrors } from '../warehouse/write/mirror.ts';
import { storeReports } from '../warehouse/write/store-reports.ts';
import { holdReports, keepPlacedReports, resolveHeldReports } from './held-reports.ts';
import {
  isSchedulerCopy,
  copiesForScheduler,
  sortReports,
  type Arrival,
  type CountedArrival,
  type HeldArrival,
} from './sort-reports.ts';

// Storing a report wakes the fold. Polling covers the rest: a backlog, other processes' reports and the time to seal.
const FOLD_IDLE_MS = 2000;
// A batch this large means that the reader is behind. It catches up sooner if the fold takes several at a time.
const BACKLOG_BYTES = 8 * 1024 * 1024;
const LIBRARY_IDLE_MS = 2000;
// Following the fold costs as much as a fold, however few videos changed.
const LIBRARY_REST_MS = 3000;
const MIRROR_IDLE_MS = 2000;
const REVIEW_IDLE_MS = 30_000;

/** Starts the way from the log into the warehouse: the reader, the fold, and what follows from them. */
export async function startIngest(stores: Stores): Promise<Subscription> {
  const { log, logger } = stores;
  let isReaderBehind = false;
  const folding = startLoop({ name: 'fold', idleMs: FOLD_IDLE_MS, logger }, async (stopping) => {
    isReaderBehind = false;
    return (await hasLeaderWork(stores)) && (await advance(stores, stopping)) && !isReaderBehind;
  });
  const library = startLoop({ name: 'library', idleMs: LIBRARY_IDLE_MS, logger }, async (stopping) => {
    if (!(await hasLibraryWork(stores, isReaderBehind))) return false;
    if (await advanceLibrary(stores, stopping)) return true;
    await sleep(LIBRARY_REST_MS, undefined, { signal: stopping });
    return false;
  });
  const mirroring = startLoop({ name: 'mirror', idleMs: MIRROR_IDLE_MS, logger }, async () => {
    await refreshMirrors(stores);
    // A long backlog of audit records must not hold up the other mirrors.
    const turn = AbortSignal.timeout(MIRROR_IDLE_MS);
    await refreshAuditMirror(stores, turn);
    return turn.aborted;
  });
  const reviewing = startLoop({ name: 'package review', idleMs: REVIEW_IDLE_MS, logger }, async () => {
    await reviewPackages(stores);
    return false;
  });
  const loops = [folding, library, mirroring, reviewing];
  const stopLoops = async () => void (await Promise.all(loops.map((loop) => loop.stop())));

  async function handle(records: LogRecord[]): Promise<void> {
    const arrivals = records
      .filter((record) => !isSchedulerCopy(record))
      .map((record) => ({ message: record.value, delivery: deliveryOf(record) }));
    await ingestReports(stores, arrivals);
    isReaderBehind = sumOf(records, ({ value }) => value.length) >= BACKLOG_BYTES;
    if (!isReaderBehind) folding.wake();
  }
  const reader = await log.subscribe('warehouse', handle, { isPaced: true });
  return { stop: () => reader.stop().finally(stopLoops) };
}

// ClickHouse's errors for a value that it cannot parse, convert or fit. Any other is an outage, to be waited out.
const DATA_ERROR =
  /\b(CANNOT_PARSE_\w+|CANNOT_CONVERT_TYPE|INCORRECT_DATA|TYPE_MISMATCH|ARGUMENT_OUT_OF_BOUND|DECIMAL_OVERFLOW|VALUE_IS_OUT_OF_RANGE_OF_DATA_TYPE|TOO_LARGE_(ARRAY|STRING)_SIZE|VIOLATED_CONSTRAINT)\b/;

const isDataError = (error: unknown): boolean =>
  error instanceof Error && DATA_ERROR.test('type' in error && error.type ? String(error.type) : error.message);

/** Stores or holds every report of a batch. Safe to repeat. */
async function ingestReports(stores: Stores, arrivals: Arrival[]): Promise<void> {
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

/** Halves a batch that the warehouse refuses for its data, until each bad report is alone, and gives those. */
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
