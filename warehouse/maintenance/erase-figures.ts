import type { Queryable } from '../../infra/postgres/database.ts';
import { raw, sql } from '../../infra/postgres/sql.ts';
import { queueForFold, type FoldContext } from '../write/fold.ts';
import { queueVideosOfPackages, settleLibrary } from '../write/library.ts';
import { closeHistory } from '../write/state.ts';
import type { StoredRun } from '../write/undo-batch.ts';
import { DERIVED_TABLES } from './rebuild.ts';

// Other packages' runs that wrote a video which these packages wrote too, or that have a revision in one of them.
// Their totals may change once these packages are gone.
const RUNS_THAT_SHARE = `
  WITH videos AS (SELECT asset_key FROM write_fact WHERE package_id IN {packages: Array(String)})
  SELECT run_id, package_id, toDate(started_at) AS business_day, candidate_count
  FROM report
  WHERE package_id NOT IN {packages: Array(String)}
    AND run_id IN (
      SELECT run_id FROM write_fact WHERE asset_key IN videos
      UNION ALL
      SELECT run_id FROM report WHERE package_id IN {packages: Array(String)}
    )`;
const OF_PACKAGES = 'package_id IN {packages: Array(String)}';
const TABLES_BY_PACKAGE = ['report', ...DERIVED_TABLES.filter((table) => !['run_current', 'fold_run'].includes(table))];

/** Deletes the packages' reports and all that was made of them. Call it as the leader. Safe to repeat. */
export async function eraseFigures(context: FoldContext, packages: string[]): Promise<void> {
  const { db, clickhouse, clock } = context;
  await db.query(sql`DELETE FROM fold_queue WHERE package_id = ANY (${packages}::text[])`);
  const sharing = await clickhouse.query<StoredRun>(RUNS_THAT_SHARE, { packages });
  const why = { cause: 'undo' as const, actor: 'system', reason: null, batch_id: null, received_at: clock.now() };
  await queueForFold(
    db,
    sharing.map((run) => ({ ...run, ...why })),
  );
  await queueVideosOfPackages(context, packages);

  // First, because only the reports tell whose runs these are.
  await clickhouse.command(`DELETE FROM run_current WHERE run_id IN (SELECT run_id FROM report WHERE ${OF_PACKAGES})`, {
    packages,
  });
  for (const table of TABLES_BY_PACKAGE) {
    await clickhouse.command(`DELETE FROM ${table} WHERE ${OF_PACKAGES}`, { packages });
  }
  await settleLibrary(context);
}

export async function eraseSeals(db: Queryable, packages: string[]): Promise<void> {
  for (const table of ['sealed_day', 'day_revision']) {
    await db.query(sql`DELETE FROM ${raw(table)} WHERE package_id = ANY (${packages}::text[])`);
  }
  await closeHistory(db, packages);
}
