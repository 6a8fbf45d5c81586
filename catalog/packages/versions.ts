import { z } from 'zod';
import type { PackageSettings, PackageVersion, PublishedVersion, VersionKey } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { completeRules, IMPLIED_RULES } from '../../core/package-rules.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { requirePackage } from './require-package.ts';

const OPEN_DRAFT = statement('postgres', 'catalog/open-draft');
const SAVE_DRAFT = statement('postgres', 'catalog/save-draft');
const COLUMNS = `package_id, version_id, version_number, name, owner, owner_user_id, description, rules, rule_version,
  enabled_platforms, restored_from_version_number, created_at`;
const SELECT = `SELECT ${COLUMNS} FROM package_version`;
const SELECT_PUBLISHED = `SELECT ${COLUMNS}, query_count, account_count, published_at, published_by
  FROM package_version WHERE package_id = $1 AND published_at IS NOT NULL`;

/** A published version cannot be rewritten, so the rules that it lacks are filled in as it is read. */
async function readVersions<Version extends PackageVersion>(
  db: Queryable,
  sql: string,
  parameters: unknown[],
): Promise<Version[]> {
  const rows = await db.query<Version>(sql, parameters);
  return rows.map((row) => ({ ...row, rules: completeRules(row.rules) }));
}

export function settingsOf(version: PackageSettings): PackageSettings {
  const { name, owner, owner_user_id, description, rules, enabled_platforms } = version;
  return { name, owner, owner_user_id, description, rules, enabled_platforms };
}

export async function getVersion(db: Queryable, versionId: string): Promise<PackageVersion> {
  return onlyRow(await readVersions(db, `${SELECT} WHERE version_id = $1`, [versionId]));
}

/** The draft if there is one, or else the version in force. */
export async function getLatestVersion(db: Queryable, packageId: string): Promise<PackageVersion> {
  return onlyRow(
    await readVersions(db, `${SELECT} WHERE package_id = $1 ORDER BY version_number DESC LIMIT 1`, [packageId]),
  );
}

export async function getPublishedVersion(
  db: Queryable,
  { package_id, version_number }: VersionKey,
): Promise<PublishedVersion> {
  await requirePackage(db, package_id);
  const [version] = await readVersions<PublishedVersion>(db, `${SELECT_PUBLISHED} AND version_number = $2`, [
    package_id,
    version_number,
  ]);
  if (version) return version;
  throw new AppError('not_found', 'VERSION_NOT_FOUND', `The package has no published version ${version_number}.`);
}

export async function listVersions(
  db: Queryable,
  packageId: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<PublishedVersion>> {
  await requirePackage(db, packageId);
  const rows = await readVersions<PublishedVersion>(
    db,
    `${SELECT_PUBLISHED} AND ($2::int IS NULL OR version_number < $2) ORDER BY version_number DESC LIMIT $3`,
    [packageId, readPageToken(page_token, z.int32()), page_size + 1],
  );
  return toPage(rows, page_size, (row) => row.version_number);
}

export async function findDraft(db: Queryable, packageId: string): Promise<PackageVersion | undefined> {
  return (await readVersions(db, `${SELECT} WHERE package_id = $1 AND published_at IS NULL`, [packageId]))[0];
}

/** The id of the package's draft, which is opened if there is none. The caller holds the package's lock. */
export async function openDraft(tx: Transaction, packageId: string, now: Date): Promise<string> {
  const draft = await findDraft(tx, packageId);
  if (draft) return draft.version_id;
  const versionId = newId('ver');
  await tx.query(OPEN_DRAFT, [packageId, versionId, now]);
  return versionId;
}

/** Writes the settings into the open draft. */
export async function saveDraft(
  tx: Transaction,
  packageId: string,
  settings: PackageSettings,
  restoredFrom: number | null = null,
): Promise<void> {
  const { name, owner, owner_user_id, description, rules, enabled_platforms } = settings;
  await tx.query(SAVE_DRAFT, [
    packageId,
    name,
    owner,
    owner_user_id,
    description,
    JSON.stringify(rules),
    enabled_platforms,
    restoredFrom,
    JSON.stringify(IMPLIED_RULES),
  ]);
}

export async function deleteDraft(tx: Transaction, packageId: string): Promise<void> {
  await tx.query('DELETE FROM package_version WHERE package_id = $1 AND published_at IS NULL', [packageId]);
}
