import { sumOf } from '../../core/collections.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import { lockPackages, type PackageRow } from '../packages/read-packages.ts';
import type { CatalogContext } from '../schedules.ts';
import { packagesInPlanning } from './closed-packages.ts';
import { decideChange, finishChange, storeSteps } from './long-changes.ts';
import { applyStep, costOf, inLockOrder, takesScheduleLock, type Step } from './steps.ts';

export interface Plan<Answer> {
  /** Shares the transaction that decides the change, so keep it to few statements. It may still refuse, and locks no package. */
  begin?: (tx: Transaction) => Promise<void>;
  /** Follow `begin`. None may be able to fail, since a change that is decided is never taken back. */
  steps: Step[];
  answer: (db: Queryable) => Promise<Answer>;
}

/** Only reads, in short statements, and throws to refuse the change. The packages come in the order of their ids. */
type Planner<Answer> = (db: Queryable, packs: PackageRow[], now: Date) => Promise<Plan<Answer>>;

/** How many rows one transaction may write while leases wait for it. */
const MOST_ROWS_AT_ONCE = 1000;

const isShort = (steps: Step[]): boolean => sumOf(steps, costOf) <= MOST_ROWS_AT_ONCE;

/**
 * Changes packages wholly or not at all, without holding up crawlers. The steps share one transaction if that keeps
 * nobody waiting for long. Otherwise they are stored as a long change, and each gets a transaction of its own.
 */
export async function changePackages<Answer>(
  context: CatalogContext,
  packageIds: string[],
  planner: Planner<Answer>,
): Promise<Answer> {
  const decide = context.db.giveWay ? decideOnOneConnection : decideOnServer;
  const conclude = await decide(context, [...new Set(packageIds)].sort(), planner);
  return conclude();
}

/** Does what is left of a change that is decided. */
type Conclusion<Answer> = () => Promise<Answer>;

/** A server goes on beside a long transaction, so only the time under the schedule lock counts. */
function decideOnServer<Answer>(
  context: CatalogContext,
  packageIds: string[],
  planner: Planner<Answer>,
): Promise<Conclusion<Answer>> {
  return context.db.transaction(async (tx) => {
    const packs = await lockPackages(tx, packageIds);
    const now = context.clock.now();
    const plan = await planner(tx, packs, now);
    if (isShort(plan.steps.filter(takesScheduleLock))) return applyAtOnce(context, tx, plan, now);
    return storeSteps(tx, plan.steps, (changeId) => applyLater(context, tx, plan, changeId, now));
  });
}

/** Here any transaction stops all others, so the planning and the storing of steps stay outside one. */
async function decideOnOneConnection<Answer>(
  context: CatalogContext,
  packageIds: string[],
  planner: Planner<Answer>,
): Promise<Conclusion<Answer>> {
  const { db, clock } = context;
  let taken: string[] = [];
  try {
    const packs = await db.transaction(async (tx) => {
      const locked = await lockPackages(tx, packageIds);
      taken = packageIds;
      for (const id of taken) packagesInPlanning.add(id);
      return locked;
    });
    const now = clock.now();
    const plan = await planner(db, packs, now);
    if (isShort(plan.steps)) return await db.transaction((tx) => applyAtOnce(context, tx, plan, now));
    return await storeSteps(db, plan.steps, (changeId) =>
      db.transaction((tx) => applyLater(context, tx, plan, changeId, now)),
    );
  } finally {
    for (const id of taken) packagesInPlanning.delete(id);
  }
}

async function applyAtOnce<Answer>(
  { schedules, clock }: CatalogContext,
  tx: Transaction,
  plan: Plan<Answer>,
  now: Date,
): Promise<Conclusion<Answer>> {
  await plan.begin?.(tx);
  for (const step of inLockOrder(plan.steps)) await applyStep({ tx, schedules, clock, now }, step);
  const answer = await plan.answer(tx);
  return async () => answer;
}

async function applyLater<Answer>(
  context: CatalogContext,
  tx: Transaction,
  plan: Plan<Answer>,
  changeId: string,
  now: Date,
): Promise<Conclusion<Answer>> {
  await plan.begin?.(tx);
  await decideChange(tx, changeId, [...new Set(plan.steps.map((step) => step.package_id))], now);
  return () =>
    runAsBackground(async () => {
      await finishChange(context, changeId);
      return plan.answer(context.db);
    });
}
