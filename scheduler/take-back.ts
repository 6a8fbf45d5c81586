import { toBusinessTime } from '../core/calendar.ts';
import { groupBy } from '../core/collections.ts';
import type { TakeBackReason } from '../core/contracts/frequency-events.ts';
import { stepPeriod } from '../core/ladder.ts';
import { chunksOf } from '../infra/batches.ts';
import type { Queryable, Transaction } from '../infra/postgres/database.ts';
import { longStatement, sql } from '../infra/postgres/sql.ts';
import { planNextRun, saveReversions, type Reversion } from './frequency-events.ts';

const findSlowedSql = longStatement<{ sourceIds: string[]; runIds: string[] }>('scheduler/find-slowed');

interface TakeBack {
  /** Runs whose low yield was no fault of their sources. Those that slowed nothing may be among them. */
  runIds: string[];
  reason: TakeBackReason;
  actor: string;
  now: Date;
}

type Slowed = Omit<Reversion, 'new_schedule_period' | 'undone_event_ids'> & {
  /** Oldest first: the steps down that the chosen runs caused, and every step up. */
  moves: { event_id: string; is_slower: boolean }[];
};

/** Undoes the steps down the ladder that the runs caused. The caller holds the schedule lock. */
export async function takeBackSlowing(tx: Transaction, { runIds, ...change }: TakeBack): Promise<Reversion[]> {
  const reversions = await findSlowing(tx, runIds, change.now);
  await saveReversions(tx, reversions, change);
  return reversions;
}

/** What `takeBackSlowing` would do. Slowing by other runs stays, as does a period that was set by hand or locked. */
export async function findSlowing(db: Queryable, runIds: string[], now: Date): Promise<Reversion[]> {
  const runs: Record<'run_id' | 'source_id', string>[] = [];
  for (const chunk of chunksOf(runIds)) {
    const found = await db.query<(typeof runs)[number]>(sql`
      SELECT run_id, source_id FROM run_lease JOIN task USING (task_id) WHERE run_id = ANY (${chunk}::text[])`);
    runs.push(...found);
  }
  const reversions: Reversion[] = [];
  for (const sources of chunksOf([...groupBy(runs, (run) => run.source_id)])) {
    const slowed = await db.query<Slowed>(
      findSlowedSql({
        sourceIds: sources.map(([sourceId]) => sourceId),
        runIds: sources.flatMap(([, ofSource]) => ofSource.map((run) => run.run_id)),
      }),
    );
    reversions.push(...slowed.flatMap((source) => reversionOf(source, now) ?? []));
  }
  return reversions.sort((a, b) => (a.source_id < b.source_id ? -1 : 1));
}

function reversionOf({ moves, ...source }: Slowed, now: Date): Reversion | null {
  // A step that a later high yield has won back is not given a second time. The two cancel, so neither is left to revert.
  let owedSteps = 0;
  const undone_event_ids: string[] = [];
  for (const { event_id, is_slower } of moves) {
    if (!is_slower && owedSteps === 0) continue;
    owedSteps += is_slower ? 1 : -1;
    undone_event_ids.push(event_id);
  }
  let period = source.old_schedule_period;
  for (let step = 0; step < owedSteps; step++) period = stepPeriod(period, 'HIGH_YIELD');
  if (period === source.old_schedule_period) return null;

  const reversion = { ...source, new_schedule_period: period, undone_event_ids };
  // The shorter period's next slot may lie after the run that is already planned.
  const times = [planNextRun(reversion, now), source.next_run_at].flatMap((time) => (time ? Date.parse(time) : []));
  return { ...reversion, next_run_at: toBusinessTime(Math.min(...times)) };
}
