import { onlyRow, type Queryable } from './database.ts';

const WAL_BYTES_BETWEEN_ROUNDS = 64 * 1024 ** 2;
const WAL_SINCE_CHECKPOINT = 'SELECT pg_current_wal_insert_lsn() - redo_lsn AS bytes FROM pg_control_checkpoint()';

/**
 * PGlite has neither a checkpointer nor autovacuum. Without this its WAL and its dead rows would grow until the disk is
 * full, and a start after a crash would replay all since the last clean stop.
 */
export async function keepUp(db: Queryable): Promise<void> {
  const { bytes } = onlyRow(await db.query<{ bytes: number }>(WAL_SINCE_CHECKPOINT));
  if (bytes < WAL_BYTES_BETWEEN_ROUNDS) return;
  // First, so that the checkpoint need not flush the pages that this frees.
  await db.query('VACUUM');
  await db.query('CHECKPOINT');
}
