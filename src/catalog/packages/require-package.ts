import { AppError } from '../../core/errors.ts';
import type { PackageStatus } from '../../core/vocabulary.ts';
import type { Queryable, Transaction } from '../../storage/database.ts';

export interface PackageRow {
  package_id: string;
  name: string;
  status: PackageStatus;
  version_id: string | null;
}

const SELECT = 'SELECT package_id, name, status, version_id FROM strategy_package';
const SELECT_ONE = `${SELECT} WHERE package_id = $1 AND deleted_at IS NULL`;

export function foundPackage<Row>([row]: Row[], packageId: string): Row {
  if (!row) throw new AppError('not_found', 'PACKAGE_NOT_FOUND', `There is no strategy package ${packageId}.`);
  return row;
}

/** A deleted package is not found either. */
export async function requirePackage(db: Queryable, packageId: string): Promise<PackageRow> {
  return foundPackage(await db.query<PackageRow>(SELECT_ONE, [packageId]), packageId);
}

/** The first step of every change to a package, so that its changes happen one at a time. */
export async function lockPackage(tx: Transaction, packageId: string): Promise<PackageRow> {
  // This strength lets other transactions go on inserting rows that refer to the package.
  return foundPackage(await tx.query<PackageRow>(`${SELECT_ONE} FOR NO KEY UPDATE`, [packageId]), packageId);
}

export function refuseIfCompleted({ status }: PackageRow): void {
  if (status === 'completed') {
    throw new AppError('conflict', 'PACKAGE_COMPLETED', 'A completed package is read-only. Create a new one.');
  }
}
