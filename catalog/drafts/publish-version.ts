// What a publish writes about the version itself.
import type { VersionKey } from '../../core/contracts/versions.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { recordAudit, type AuditEntry, type AuditScope } from '../../people/audit.ts';
import { settlePackage } from '../packages/package-status.ts';
import { requirePackage } from '../packages/read-packages.ts';
import { RECORDED_FIELDS } from './scan-sources.ts';

export interface Publication {
  published_by: string;
  query_count: number;
  account_count: number;
}

/** Stores how these sources differ from those of the version before. The draft's changes must have been applied. */
export async function recordVersionSources(
  tx: Transaction,
  { package_id, version_number }: VersionKey,
  sourceIds: string[],
): Promise<void> {
  await tx.query(sql`
    INSERT INTO version_source (package_id, source_id, version_number, source_type, source_key, fields)
    SELECT ${package_id}::text, source_id, ${version_number}::int, source_type, source_key, fields
    FROM (
      SELECT source_id, source_type, source_key, ${RECORDED_FIELDS} AS recorded,
        CASE WHEN deleted_at IS NULL THEN versioned_fields(s) END AS fields
      FROM source s
      WHERE source_id = ANY (${sourceIds}::text[])
      -- Keeps the fields from being built twice.
      OFFSET 0
    ) live
    WHERE fields IS DISTINCT FROM recorded
  `);
}

export async function publishVersion(
  tx: Transaction,
  packageId: string,
  { published_by, query_count, account_count }: Publication,
  now: Date,
): Promise<void> {
  await tx.query(sql`
    WITH published AS (
      UPDATE package_version
      SET published_at = ${now}, published_by = ${published_by}, query_count = ${query_count},
        account_count = ${account_count}
      WHERE package_id = ${packageId} AND published_at IS NULL
      RETURNING *
    )
    UPDATE strategy_package p
    SET version_id = v.version_id, name = v.name, owner = v.owner, owner_user_id = v.owner_user_id,
      description = v.description, updated_at = ${now}, draft_revision = draft_revision + 1,
      status = CASE p.status WHEN 'draft' THEN 'pending' ELSE p.status END
    FROM published v
    WHERE p.package_id = v.package_id
  `);
}

/** Gives the package the status that its schedules now call for, and audits the publish with it. */
export async function concludePublish(
  tx: Transaction,
  scope: AuditScope & { package_id: string },
  entry: AuditEntry & { after_value: object },
): Promise<void> {
  const { package_id, at } = scope;
  await tx.query(sql`
    UPDATE strategy_package SET is_kept_open = false
    WHERE package_id = ${package_id} AND is_kept_open AND EXISTS (
      SELECT FROM schedule_policy WHERE package_id = ${package_id} AND status NOT IN ('completed', 'deleted')
    )
  `);
  // A restored version may hold only sources that are done.
  await settlePackage(tx, package_id, at);
  const { status } = await requirePackage(tx, package_id);
  await recordAudit(tx, scope, [{ ...entry, after_value: { status, ...entry.after_value } }]);
}
