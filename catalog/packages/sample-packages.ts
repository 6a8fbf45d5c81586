import type { Queryable, Transaction } from '../../infra/postgres/database.ts';

// A table comes before those that it refers to.
const TABLES = [
  'notification',
  'operation_audit',
  'version_source',
  'crawl_query',
  'subscription_account',
  'package_version',
  'strategy_package',
];

/** Deleted ones too: their figures still count. */
export const listSamplePackages = async (db: Queryable): Promise<string[]> =>
  (await db.query<{ package_id: string }>('SELECT package_id FROM strategy_package WHERE is_sample')).map(
    (row) => row.package_id,
  );

export async function lockSamplePackages(tx: Transaction): Promise<void> {
  await tx.query('SELECT FROM strategy_package WHERE is_sample ORDER BY package_id FOR UPDATE');
}

/** Deletes all that the catalog holds about them. The database refuses this for a published package that is real. */
export async function eraseSamplePackages(tx: Transaction, packageIds: string[]): Promise<void> {
  await tx.query(
    `WITH batches AS (DELETE FROM import_batch WHERE package_id = ANY ($1) RETURNING upload_id),
       error_rows AS (DELETE FROM import_error_row WHERE upload_id IN (SELECT upload_id FROM batches))
     DELETE FROM import_upload WHERE upload_id IN (SELECT upload_id FROM batches)`,
    [packageIds],
  );
  await tx.query(
    `DELETE FROM reported_account_name
     WHERE account_id IN (SELECT account_id FROM subscription_account WHERE package_id = ANY ($1))`,
    [packageIds],
  );
  for (const table of TABLES) await tx.query(`DELETE FROM ${table} WHERE package_id = ANY ($1)`, [packageIds]);
}
