import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { queueForFold, type RunToFold } from '../write/fold-queue.ts';
import type { FoldContext } from '../write/fold.ts';
import { closeHistory } from '../write/open-history.ts';
import { DERIVED_TABLES } from './rebuild.ts';

const RUNS_THAT_SHARE = statement('clickhouse', 'erase/runs-that-share');
const OF_PACKAGES = 'package_id IN {packages: Array(String)}';
const TABLES_BY_PACKAGE = ['report', ...DERIVED_TABLES.filter((table) => !['run_current', 'fold_run'].includes(table))];

/** Deletes the packages' reports and all that was made of them. Call it as the leader. Safe to repeat. */
export async function eraseFigures({ db, clickhouse, clock }: FoldContext, packages: string[]): Promise<void> {
  await db.query('DELETE FROM fold_queue WHERE package_id = ANY ($1::text[])', [packages]);
  const sharing = await clickhouse.query<
    Pick<RunToFold, 'run_id' | 'package_id' | 'business_day'> & { candidate_count: number }
  >(RUNS_THAT_SHARE, { packages });
  const why = { cause: 'undo' as const, actor: 'system', reason: null, batch_id: null, received_at: clock.now() };
  await queueForFold(
    db,
    sharing.map((run) => ({ ...run, ...why })),
  );

  // First, because only the reports tell whose runs these are.
  await clickhouse.command(`DELETE FROM run_current WHERE run_id IN (SELECT run_id FROM report WHERE ${OF_PACKAGES})`, {
    packages,
  });
  for (const table of TABLES_BY_PACKAGE) {
    await clickhouse.command(`DELETE FROM ${table} WHERE ${OF_PACKAGES}`, { packages });
  }
}

export async function eraseSeals(db: Queryable, packages: string[]): Promise<void> {
  for (const table of ['sealed_day', 'day_revision']) {
    await db.query(`DELETE FROM ${table} WHERE package_id = ANY ($1::text[])`, [packages]);
  }
  await closeHistory(db, packages);
}
