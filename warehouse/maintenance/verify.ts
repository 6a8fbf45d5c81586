import { businessDayOf, FIRST_BUSINESS_DAY, LAST_BUSINESS_DAY, startOfDay } from '../../core/calendar.ts';
import {
  MAX_DIFFERENCES_SHOWN,
  type Difference,
  type Piece,
  type Verification,
} from '../../core/contracts/maintenance.ts';
import { AppError } from '../../core/errors.ts';
import { batchesOf } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { findChangedDays, type DayChange } from '../write/day-revisions.ts';
import { asLeader, type FoldContext } from '../write/fold.ts';
import { settleLibrary } from '../write/library.ts';
import { refreshMirrors } from '../write/mirror.ts';
import { readState, type WarehouseState } from '../write/state.ts';
import { EQUALITIES, type Equality } from './equalities.ts';

type Context = FoldContext & Pick<Stores, 'log'>;
type Check = Verification['checks'][number];

/** One subject's figures on both sides; empty where the side has no row for it. */
interface Mismatch {
  subject: string;
  expected: (string | null)[];
  actual: (string | null)[];
}

// Far more than can arrive while the checks run.
const MOST_MISMATCHES = 100_000;

/** Candidates in a piece of runs, and writes in a piece of videos. They bound a statement's memory and a fold's wait. */
const PIECE_SIZES = { candidates: 1_000_000, writes: 500_000 };
const ALL_TIME = [startOfDay(FIRST_BUSINESS_DAY).getTime(), startOfDay(LAST_BUSINESS_DAY).getTime()] as const;

const between = <Bound>(bounds: Bound[]) => bounds.slice(1).map((to, index) => ({ from: bounds[index] as Bound, to }));

export async function refuseDuringRebuild(db: Queryable): Promise<WarehouseState> {
  const state = await readState(db);
  if (state.rebuild) throw new AppError('conflict', 'REBUILDING', 'A rebuild is under way. Verify once it has ended.');
  return state;
}

/** Cuts the warehouse into pieces. The first and last of each part are open, so they also cover what arrives later. */
export async function planVerification({ clickhouse }: Context, sizes = PIECE_SIZES): Promise<Piece[]> {
  const hours = await clickhouse.query<{ start: number; size: number }>(`
    SELECT 1000 * toUnixTimestamp(toStartOfHour(started_at)) AS start, sum(1 + if(is_counts_only, 0, candidate_count)) AS size
    FROM report GROUP BY start ORDER BY start`);
  const starts = [...batchesOf(hours, ({ size }) => size, { size: sizes.candidates })]
    .slice(1)
    .flatMap(([first]) => first?.start ?? []);
  const days = new Set(starts.map((start) => startOfDay(businessDayOf(start)).getTime()));
  const keys = await clickhouse.query<{ asset_key: string }>(
    `SELECT DISTINCT asset_key FROM (SELECT asset_key FROM write_fact ORDER BY asset_key)
     WHERE (rowNumberInAllBlocks() + 1) % {writes: UInt32} = 0 ORDER BY asset_key SETTINGS max_threads = 1`,
    { writes: sizes.writes },
  );
  const [first, last] = ALL_TIME;
  return [
    ...between([first, ...starts, last]).map((range) => ({ part: 'runs' as const, ...range })),
    ...between(['', ...keys.map((row) => row.asset_key), '']).map((range) => ({ part: 'videos' as const, ...range })),
    ...between([first, ...days, last]).map((range) => ({ part: 'days' as const, ...range })),
    { part: 'totals' },
  ];
}

/** Recomputes a piece of the figures and names what differs. Folding waits meanwhile; accepting does not. */
export function verifyPiece(context: Context, piece: Piece, signal: AbortSignal): Promise<Verification> {
  return asLeader(context, async () => {
    const state = await refuseDuringRebuild(context.db);
    if (piece.part === 'runs') await refreshMirrors(context);
    if (piece.part === 'videos') await settleLibrary(context, signal);
    const checks: Check[] = [];
    // Every piece lists every check, so that their sum keeps this order.
    for (const equality of EQUALITIES) {
      const mismatches = equality.part === piece.part ? await findMismatches(context, equality, piece) : [];
      const isAboutArrivals = equality.name === 'current-revision';
      checks.push(
        toCheck(equality, isAboutArrivals ? await withoutQueuedRuns(context, mismatches, signal) : mismatches),
      );
    }
    checks.push(checkSeals(piece.part === 'totals' ? await findChangedDays(context, state, 'all') : []));
    return { is_consistent: checks.every((check) => check.differing_subjects === 0), checks };
  });
}

function findMismatches({ clickhouse }: Context, { expected, actual }: Equality, piece: Piece): Promise<Mismatch[]> {
  const asText = (query: string) =>
    `SELECT toString(side.subject) AS subject, arrayMap(figure -> toString(figure), figures) AS texts FROM (${query}) AS side`;
  return clickhouse.query(
    `SELECT subject, e.texts AS expected, a.texts AS actual
     FROM (${asText(expected)}) AS e FULL JOIN (${asText(actual)}) AS a USING (subject)
     WHERE e.texts != a.texts ORDER BY subject LIMIT ${MOST_MISMATCHES}`,
    piece,
  );
}

// A report that is stored but still waits for its fold is no fault.
async function withoutQueuedRuns({ db, log }: Context, mismatches: Mismatch[], signal: AbortSignal) {
  if (mismatches.length === 0) return [];
  await log.waitForReader('warehouse', signal);
  const queued = new Set(
    (await db.query<{ run_id: string }>(sql`SELECT run_id FROM fold_queue`)).map((row) => row.run_id),
  );
  return mismatches.filter(({ subject }) => !queued.has(subject));
}

function checkSeals(changes: DayChange[]): Check {
  const figures = Object.keys(changes[0]?.after ?? {});
  const textsOf = (counts: Record<string, number | null>) => figures.map((figure) => String(counts[figure]));
  return toCheck(
    { name: 'sealed-days', claim: 'A sealed day stands at its seal or at its last revision', figures },
    changes.map(({ package_id, business_day, before, after }) => ({
      subject: `${package_id} ${business_day}`,
      expected: textsOf(before),
      actual: textsOf(after),
    })),
  );
}

function toCheck(
  { name, claim, figures }: Pick<Equality, 'name' | 'claim' | 'figures'>,
  mismatches: Mismatch[],
): Check {
  const differences = mismatches.slice(0, MAX_DIFFERENCES_SHOWN).flatMap(({ subject, expected, actual }) =>
    figures
      .map((figure, index): Difference => ({
        subject,
        figure,
        expected: expected[index] ?? null,
        actual: actual[index] ?? null,
      }))
      .filter((difference) => difference.expected !== difference.actual),
  );
  return { name, claim, differing_subjects: mismatches.length, differences };
}
