import { MAX_DIFFERENCES_SHOWN, type Difference, type Verification } from '../../core/contracts/maintenance.ts';
import { AppError } from '../../core/errors.ts';
import type { Stores } from '../../infra/stores.ts';
import { findChangedDays } from '../write/day-revisions.ts';
import { asLeader, type FoldContext } from '../write/fold.ts';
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

/** Recomputes the figures from the raw facts and names what differs. Folding waits meanwhile; accepting does not. */
export function verify(context: Context, signal: AbortSignal): Promise<Verification> {
  return asLeader(context, async () => {
    const state = await readState(context.db);
    if (state.rebuild)
      throw new AppError('conflict', 'REBUILDING', 'A rebuild is under way. Verify once it has ended.');
    await refreshMirrors(context);
    const checks: Check[] = [];
    for (const equality of EQUALITIES) {
      const mismatches = await findMismatches(context, equality);
      const isAboutArrivals = equality.name === 'current-revision';
      checks.push(
        toCheck(equality, isAboutArrivals ? await withoutQueuedRuns(context, mismatches, signal) : mismatches),
      );
    }
    checks.push(await checkSeals(context, state));
    return { is_consistent: checks.every((check) => check.differing_subjects === 0), checks };
  });
}

function findMismatches({ clickhouse }: Context, { expected, actual }: Equality): Promise<Mismatch[]> {
  const asText = (sql: string) =>
    `SELECT toString(side.subject) AS subject, arrayMap(figure -> toString(figure), figures) AS texts FROM (${sql}) AS side`;
  return clickhouse.query(
    `SELECT subject, e.texts AS expected, a.texts AS actual
     FROM (${asText(expected)}) AS e FULL JOIN (${asText(actual)}) AS a USING (subject)
     WHERE e.texts != a.texts ORDER BY subject LIMIT ${MOST_MISMATCHES}`,
  );
}

// A report that is stored but still waits for its fold is no fault.
async function withoutQueuedRuns({ db, log }: Context, mismatches: Mismatch[], signal: AbortSignal) {
  if (mismatches.length === 0) return [];
  await log.waitForReader('warehouse', signal);
  const queued = new Set(
    (await db.query<{ run_id: string }>('SELECT run_id FROM fold_queue')).map((row) => row.run_id),
  );
  return mismatches.filter(({ subject }) => !queued.has(subject));
}

async function checkSeals(context: Context, state: WarehouseState): Promise<Check> {
  const changes = await findChangedDays(context, state, 'all');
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

function toCheck({ name, claim, figures }: Omit<Equality, 'expected' | 'actual'>, mismatches: Mismatch[]): Check {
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
