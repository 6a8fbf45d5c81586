import { z } from 'zod';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { PackageSettings, PackageVersion, PublishedVersion, VersionKey } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { completeRules, IMPLIED_RULES } from '../../core/package-rules.ts';
import { onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../../infra/postgres/sql.ts';
import { requirePackage } from './read-packages.ts';

const COLUMNS = sql`
  package_id, version_id, version_number, name, owner, owner_user_id, description, rules, rule_set, rule_version,
  enabled_platforms, restored_from_version_number, created_at
`;
const SELECT = sql`SELECT ${COLUMNS} FROM package_version`;

const selectPublished = (packageId: string): Sql => sql`
  SELECT ${COLUMNS}, query_count, account_count, published_at, published_by
  FROM package_version WHERE package_id = ${packageId} AND published_at IS NOT NULL
`;

/** A published version cannot be rewritten, so the rules that it lacks are filled in as it is read. */
async function readVersions<Version extends PackageVersion>(db: Queryable, select: Sql): Promise<Version[]> {
  const rows = await db.query<Version>(select);
  return rows.map((row) => ({ ...row, rules: completeRules(row.rules) }));
}

export function settingsOf(version: PackageSettings): PackageSettings {
  const { name, owner, owner_user_id, description, rules, rule_set, enabled_platforms } = version;
  return { name, owner, owner_user_id, description, rules, rule_set, enabled_platforms };
}

export async function getVersion(db: Queryable, versionId: string): Promise<PackageVersion> {
  return onlyRow(await readVersions(db, sql`${SELECT} WHERE version_id = ${versionId}`));
}

/** The draft if there is one, or else the version in force. */
export async function getLatestVersion(db: Queryable, packageId: string): Promise<PackageVersion> {
  return onlyRow(
    await readVersions(db, sql`${SELECT} WHERE package_id = ${packageId} ORDER BY version_number DESC LIMIT 1`),
  );
}

/** Each package's version in force and its draft, where it has them. */
export const readOpenVersions = (db: Queryable, packageIds: string[]) =>
  readVersions<PackageVersion & { is_draft: boolean }>(
    db,
    sql`
      SELECT ${COLUMNS}, published_at IS NULL AS is_draft FROM package_version
      WHERE package_id = ANY (${packageIds}::text[]) AND (
        published_at IS NULL
        OR version_id IN (SELECT version_id FROM strategy_package WHERE package_id = ANY (${packageIds}::text[]))
      )
    `,
  );

export async function getPublishedVersion(
  db: Queryable,
  { package_id, version_number }: VersionKey,
): Promise<PublishedVersion> {
  await requirePackage(db, package_id);
  const [version] = await readVersions<PublishedVersion>(
    db,
    sql`${selectPublished(package_id)} AND version_number = ${version_number}`,
  );
  if (version) return version;
  throw new AppError('not_found', 'VERSION_NOT_FOUND', `The package has no published version ${version_number}.`);
}

export async function listVersions(
  db: Queryable,
  packageId: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<PublishedVersion>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, z.int32());
  const filter = allOf(after !== null && sql`version_number < ${after}`);
  const rows = await readVersions<PublishedVersion>(
    db,
    sql`${selectPublished(packageId)} AND ${filter} ORDER BY version_number DESC LIMIT ${page_size + 1}`,
  );
  return toPage(rows, page_size, (row) => row.version_number);
}

export const readDrafts = (db: Queryable, packageIds: string[]): Promise<PackageVersion[]> =>
  readVersions(
    db,
    sql`${SELECT} WHERE package_id = ANY (${packageIds}::text[]) AND published_at IS NULL ORDER BY package_id`,
  );

export async function findDraft(db: Queryable, packageId: string): Promise<PackageVersion | undefined> {
  return (await readDrafts(db, [packageId]))[0];
}

/** The id of the package's draft, which is opened if there is none. The caller holds the package's lock. */
export async function openDraft(tx: Transaction, packageId: string, now: Date): Promise<string> {
  const draft = await findDraft(tx, packageId);
  if (draft) return draft.version_id;
  const versionId = newId('ver');
  // A draft starts as a copy of the published version.
  await tx.query(sql`
    INSERT INTO package_version (version_id, package_id, version_number, name, owner, owner_user_id, description, rules,
      rule_set, rule_version, enabled_platforms, created_at)
    SELECT ${versionId}, v.package_id, v.version_number + 1, v.name, v.owner, v.owner_user_id, v.description, v.rules,
      v.rule_set, v.rule_version, v.enabled_platforms, ${now}
    FROM strategy_package p
    JOIN package_version v ON v.version_id = p.version_id
    WHERE p.package_id = ${packageId}
  `);
  return versionId;
}

/** Writes the settings into the open draft. */
export async function saveDraft(
  tx: Transaction,
  packageId: string,
  settings: PackageSettings,
  restoredFrom: number | null = null,
): Promise<void> {
  const { name, owner, owner_user_id, description, rules, rule_set, enabled_platforms } = settings;
  const basics = sql`name = ${name}, owner = ${owner}, owner_user_id = ${owner_user_id}, description = ${description}`;
  await tx.query(sql`
    WITH given AS (SELECT ${JSON.stringify(rules)}::text::jsonb AS rules),
    saved AS (
      UPDATE package_version draft
      SET ${basics}, rules = given.rules, enabled_platforms = ${enabled_platforms},
        rule_set = ${rule_set && JSON.stringify(rule_set)}::text::jsonb,
        restored_from_version_number = coalesce(${restoredFrom}, restored_from_version_number),
        -- The rule version is the number of the version that last changed the rules.
        rule_version = coalesce(
          (
            SELECT live.rule_version
            FROM strategy_package p
            JOIN package_version live ON live.version_id = p.version_id
            WHERE p.package_id = ${packageId}
              -- Stored rules may lack newer keys, which stand for the implied values.
              AND ${JSON.stringify(IMPLIED_RULES)}::text::jsonb || live.rules = given.rules
          ),
          draft.version_number::text
        )
      FROM given
      WHERE package_id = ${packageId} AND published_at IS NULL
    )
    -- A package that was never published has nothing live to protect, so it shows its draft's name at once.
    UPDATE strategy_package SET ${basics} WHERE package_id = ${packageId} AND version_id IS NULL
  `);
}

export async function deleteDraft(tx: Transaction, packageId: string): Promise<void> {
  await tx.query(sql`DELETE FROM package_version WHERE package_id = ${packageId} AND published_at IS NULL`);
}
