import type { Stores } from '../../infra/stores.ts';
import { emptyMirrors } from '../write/mirror.ts';
import { startRebuild } from './rebuild.ts';

/** For a warehouse of which only the stored reports can be trusted. Call it before the leader starts. */
export async function remakeFromReports(context: Pick<Stores, 'db' | 'clickhouse' | 'clock'>): Promise<void> {
  // A rebuild copies the rows that Postgres has, which would not take away one whose deletion was lost.
  await emptyMirrors(context.clickhouse);
  await startRebuild(context, { name: 'system' }, { isAfresh: true });
}
