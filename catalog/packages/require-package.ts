import { AppError } from '../../core/errors.ts';
import type { PackageStatus } from '../../core/vocabulary.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { BusyError } from '../../infra/postgres/lock-waits.ts';

export interface PackageRow {
  package_id: string;
  name: string;
  status: PackageStatus;
  version_id: string | null;
  draft_revision: number;
}

const SELECT = 'SELECT package_id, name, status, version_id, draft_revision FROM strategy_package';
const SELECT_ONE = `${SELECT} WHERE package_id = $1 AND deleted_at IS NULL`;

export function foundPackage<Row>([row]: Row[], packageId: string): Row {
  if (!row) throw new AppError('not_found', 'PACKAGE_NOT_FOUND', `There is no strategy package ${packageId}.`);
  return row;
}

/** A deleted package is not found either. */
export async function requirePackage(db: Queryable, packageId: string): Promise<PackageRow> {
  return foundPackage(await db.query<PackageRow>(SELECT_ONE, [packageId]), packageId);
}

/**
 * The first step of every change to a package, so that its changes happen one at a time. It never waits on its
 * connection: while another change is under way, the transaction ends and begins again.
 */
export async function lockPackage(tx: Transaction, packageId: string): Promise<PackageRow> {
  // This strength lets other transactions go on inserting rows that refer to the package.
  const [pack] = await tx.query<PackageRow>(`${SELECT_ONE} FOR NO KEY UPDATE SKIP LOCKED`, [packageId]);
  if (pack) return pack;
  await requirePackage(tx, packageId);
  const message = 'This package is busy with another change, such as a large import. Try again shortly.';
  throw new BusyError('PACKAGE_BUSY', message, packageId);
}

export function refuseIfCompleted({ status }: PackageRow): void {
  if (status === 'completed') {
    throw new AppError('conflict', 'PACKAGE_COMPLETED', 'A completed package is read-only. Reopen it first.');
  }
}

/** A caller that names no revision takes the draft as it is. */
export function refuseIfDraftChanged({ draft_revision }: PackageRow, expected: number | undefined): void {
  if (expected === undefined || expected === draft_revision) return;
  const message = 'The draft has changed since you read it. Read it again, then repeat your change.';
  throw new AppError('conflict', 'DRAFT_CHANGED', message, { draft_revision });
}

/** The first step of a change to the draft. */
export async function lockForEditing(tx: Transaction, packageId: string, draftRevision?: number): Promise<PackageRow> {
  const pack = await lockPackage(tx, packageId);
  refuseIfCompleted(pack);
  refuseIfDraftChanged(pack, draftRevision);
  return pack;
}
