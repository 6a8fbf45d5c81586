import { newId } from '../../core/ids.ts';
import type { PackageRules } from '../../core/package-rules.ts';
import type { Platform } from '../../core/vocabulary.ts';
import { onlyRow, type Queryable, type Transaction } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';

const OPEN_DRAFT = statement('postgres', 'catalog/open-draft');
const SELECT = `SELECT version_id, version_number, name, owner, description, rules, rule_version, enabled_platforms
  FROM package_version`;

export interface PackageVersion {
  version_id: string;
  version_number: number;
  name: string;
  owner: string;
  description: string;
  rules: PackageRules;
  rule_version: string;
  enabled_platforms: Platform[];
}

export async function getVersion(db: Queryable, versionId: string): Promise<PackageVersion> {
  return onlyRow(await db.query<PackageVersion>(`${SELECT} WHERE version_id = $1`, [versionId]));
}

export async function findDraft(db: Queryable, packageId: string): Promise<PackageVersion | undefined> {
  return (await db.query<PackageVersion>(`${SELECT} WHERE package_id = $1 AND published_at IS NULL`, [packageId]))[0];
}

/** The id of the package's draft, which is opened if there is none. The caller holds the package's lock. */
export async function openDraft(tx: Transaction, packageId: string, now: Date): Promise<string> {
  const draft = await findDraft(tx, packageId);
  if (draft) return draft.version_id;
  const versionId = newId('ver');
  await tx.query(OPEN_DRAFT, [packageId, versionId, now]);
  return versionId;
}
