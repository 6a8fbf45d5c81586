import { lastDayDueForSeal, sealTimeOf, type BusinessDay } from '../../core/calendar.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { toDayCounts } from '../model.ts';
import { sumDays } from './day-revisions.ts';
import { asLeader, foldNext, type FoldContext } from './fold.ts';
import { forgetFinishedWork } from './library.ts';
import { closeHistory, packagesWithOpenHistory, readState } from './state.ts';

const insertSeals = (tx: Queryable, seals: object[]) =>
  tx.query(sql`
    INSERT INTO sealed_day SELECT * FROM jsonb_populate_recordset(NULL::sealed_day, ${JSON.stringify(seals)}::text::jsonb)`);

/** Seals every day whose 02:00 has passed. Call it before folding, so that what came after 02:00 is a revision. */
export async function sealDueDays(context: FoldContext & Pick<Stores, 'log'>, signal: AbortSignal): Promise<void> {
  const through = lastDayDueForSeal(context.clock.now());
  const isDue = (sealed: BusinessDay | null) => sealed === null || sealed < through;
  const { sealed_through } = await readState(context.db);
  if (!isDue(sealed_through)) return;
  // What was accepted in time belongs in the seal, even if the service was down before it was read.
  if (sealed_through !== null) await context.log.waitForReader('warehouse', signal);

  await asLeader(context, async () => {
    const { sealed_through: after, rebuild } = await readState(context.db);
    if (!isDue(after) || rebuild) return;
    if (after !== null) while (await foldNext(context, sealTimeOf(through))) signal.throwIfAborted();
    await copyDays(context, after, through);
    await forgetFinishedWork(context);
  });
}

/** Seals the past days of the packages whose history is open, as if each 02:00 had been met. Fold their runs first. */
export function sealOpenHistory(context: FoldContext): Promise<void> {
  const { db } = context;
  return asLeader(context, async () => {
    const { sealed_through: through, rebuild } = await readState(db);
    if (rebuild) throw new Error('A rebuild is under way, so the figures cannot be sealed yet');
    const open = await packagesWithOpenHistory(db);
    const days = through === null ? [] : await readDays(context, null, through);
    const seals = days
      .filter((day) => open.includes(day.package_id))
      .map((day) => ({ ...day, sealed_at: sealTimeOf(day.business_day) }));
    await db.transaction(async (tx) => {
      await insertSeals(tx, seals);
      await closeHistory(tx, open);
    });
  });
}

async function copyDays(context: FoldContext, after: BusinessDay | null, through: BusinessDay) {
  const { db, clock } = context;
  const days = await readDays(context, after, through);
  const open = await packagesWithOpenHistory(db);
  const seals = days.filter((day) => !open.includes(day.package_id)).map((day) => ({ ...day, sealed_at: clock.now() }));
  await db.transaction(async (tx) => {
    await insertSeals(tx, seals);
    await tx.query(sql`UPDATE warehouse_state SET sealed_through = ${through}::text::date`);
  });
}

async function readDays({ clickhouse }: FoldContext, after: BusinessDay | null, through: BusinessDay) {
  const range = { after: after ?? '1970-01-01', through };
  const days = await sumDays(clickhouse, 'business_day > {after: Date} AND business_day <= {through: Date}', range);
  return days.map(({ package_id, business_day, ...sums }) => ({ package_id, business_day, counts: toDayCounts(sums) }));
}
