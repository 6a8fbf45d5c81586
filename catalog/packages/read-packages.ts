import { spanOf } from '../../core/calendar.ts';
import type { Namesake } from '../../core/contracts/package-actions.ts';
import type { Package, PackageListQuery } from '../../core/contracts/packages.ts';
import { AppError } from '../../core/errors.ts';
import { queryKeyOf } from '../../core/query-key.ts';
import type { PackageStatus } from '../../core/vocabulary.ts';
import {
  anyCasePattern,
  onlyRow,
  queryAsJson,
  type Queryable,
  type Transaction,
} from '../../infra/postgres/database.ts';
import { BusyError, impatientCaller } from '../../infra/postgres/locks.ts';
import { allOf, sql, type Sql } from '../../infra/postgres/sql.ts';
import { findStuckPackages, withoutClosedPackages } from '../changes/closed-packages.ts';

export interface PackageRow {
  package_id: string;
  name: string;
  status: PackageStatus;
  version_id: string | null;
  draft_revision: number;
}

const selectRows = (packageIds: string[]): Sql => sql`
  SELECT package_id, name, status, version_id, draft_revision FROM strategy_package
  WHERE package_id = ANY (${packageIds}::text[]) AND deleted_at IS NULL ORDER BY package_id
`;

export function foundPackage<Row>([row]: Row[], packageId: string): Row {
  if (!row) throw new AppError('not_found', 'PACKAGE_NOT_FOUND', `There is no strategy package ${packageId}.`);
  return row;
}

/** A deleted package counts as not found. */
export async function requirePackage(db: Queryable, packageId: string): Promise<PackageRow> {
  return foundPackage(await db.query<PackageRow>(selectRows([packageId])), packageId);
}

/**
 * The first step of every change to a package, so that its changes happen one at a time. It never waits on its
 * connection: while another change is under way, the transaction ends and begins again.
 */
export async function lockPackages(tx: Transaction, packageIds: string[]): Promise<PackageRow[]> {
  // This lock mode lets other transactions go on inserting rows that refer to the package.
  const packs = await tx.query<PackageRow>(sql`${selectRows(packageIds)} FOR NO KEY UPDATE SKIP LOCKED`);
  // The client may have left while this attempt was on its way, just before the lock came free.
  impatientCaller()?.left.throwIfAborted();
  const lockedIds = packs.map(({ package_id }) => package_id);
  const free = new Set(await withoutClosedPackages(tx, lockedIds));
  const busyId = packageIds.find((id) => !free.has(id));
  if (busyId === undefined) return packs;
  const [stuckId] = await findStuckPackages(tx, packageIds);
  const { package_id, name } = await requirePackage(tx, stuckId ?? busyId);
  const details = { package_id, package_name: name };
  if (stuckId !== undefined) {
    const message = `The package ${name} takes no change until an earlier one is finished, which keeps failing. Monitoring shows why.`;
    throw new AppError('conflict', 'PACKAGE_STUCK', message, details);
  }
  const message = `The package ${name} is busy with another change, such as a large import. Try again shortly.`;
  throw new BusyError('PACKAGE_BUSY', message, package_id, details);
}

export const lockPackage = async (tx: Transaction, packageId: string): Promise<PackageRow> =>
  onlyRow(await lockPackages(tx, [packageId]));

export function refuseIfCompleted({ status }: PackageRow): void {
  if (status === 'completed') {
    throw new AppError('conflict', 'PACKAGE_COMPLETED', 'A completed package is read-only. Reopen it first.');
  }
}

/** A caller that names no revision takes the draft as it is. */
export function refuseIfDraftChanged(
  { draft_revision }: { draft_revision: number },
  expected: number | undefined,
): void {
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

/** Newest first. */
function selectPackages(db: Queryable, filter: Sql, limit: number): Promise<Package[]> {
  return db.query(sql`
    SELECT p.package_id, p.name, p.owner, p.owner_user_id, p.description, p.status, p.attention_reasons, p.is_sample,
      p.version_id, v.version_number, p.draft_revision,
      EXISTS (SELECT FROM package_version d WHERE d.package_id = p.package_id AND d.published_at IS NULL) AS has_draft,
      s.query_count, s.account_count, s.categories, s.sports, s.platforms, p.created_at, p.updated_at
    FROM (
      SELECT * FROM strategy_package p
      WHERE deleted_at IS NULL AND ${filter}
      ORDER BY package_id DESC
      LIMIT ${limit}
    ) p
    LEFT JOIN package_version v ON v.version_id = p.version_id
    CROSS JOIN LATERAL (
      SELECT coalesce(sum(size) FILTER (WHERE source_type = 'query'), 0)::bigint AS query_count,
        coalesce(sum(size) FILTER (WHERE source_type = 'account'), 0)::bigint AS account_count,
        coalesce(array_agg(DISTINCT category_l1), '{}') AS categories,
        coalesce(array_agg(DISTINCT category_l3), '{}') AS sports,
        coalesce(array_agg(DISTINCT platform), '{}') AS platforms
      FROM source_count WHERE package_id = p.package_id
    ) s
    ORDER BY p.package_id DESC
  `);
}

export async function getPackage(db: Queryable, packageId: string): Promise<Package> {
  return foundPackage(await selectPackages(db, sql`package_id = ${packageId}`, 1), packageId);
}

/** In the order of the ids, without those that were deleted meanwhile. */
export async function getPackages(db: Queryable, ids: string[]): Promise<Package[]> {
  const packages = await selectPackages(db, sql`package_id = ANY (${ids}::text[])`, ids.length);
  const byId = new Map(packages.map((pack) => [pack.package_id, pack]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

export type NamedPackage = Namesake & { draft_name: string | null; is_sample: boolean };

export const readPackageNames = (db: Queryable): Promise<NamedPackage[]> =>
  db.query(sql`
    SELECT p.package_id, p.name, p.owner, p.status, p.is_sample, draft.name AS draft_name
    FROM strategy_package p
    LEFT JOIN package_version draft ON draft.package_id = p.package_id AND draft.published_at IS NULL
    WHERE p.deleted_at IS NULL
    ORDER BY p.package_id
  `);

/** The packages that have this name, or will once they are published. Names are compared as Queries are. */
export async function findNamesakes(db: Queryable, name: string): Promise<Namesake[]> {
  const key = queryKeyOf(name);
  return (await readPackageNames(db)).filter((pack) => nameKeysOf(pack).includes(key));
}

export const nameKeysOf = ({ name, draft_name }: Pick<NamedPackage, 'name' | 'draft_name'>): string[] =>
  [name, draft_name ?? name].map((one) => queryKeyOf(one));

export type PackageMatch = Pick<PackageRow, 'package_id' | 'status'>;

/** Newest first. In the packages `withDeletedSources`, a deleted source matches the platform and the category too. */
export function matchPackages(
  db: Queryable,
  query: PackageListQuery,
  withDeletedSources: string[],
): Promise<PackageMatch[]> {
  const { keyword, status, platform, category_l1, from, to, only_abnormal } = query;
  const [start, end] = spanOf({ from, to });
  const ofSource = allOf(
    sql`s.deleted_at IS NULL OR s.package_id = ANY (${withDeletedSources}::text[])`,
    platform && sql`s.platform = ${platform}`,
    category_l1 && sql`s.category_l1 = ${category_l1}`,
  );
  const filter = allOf(
    keyword && sql`concat_ws(E'\\n', name, owner, description) ~ ${anyCasePattern(keyword)} OR package_id = ${keyword}`,
    status && sql`status = ${status}`,
    (platform || category_l1) && sql`EXISTS (SELECT FROM source s WHERE s.package_id = p.package_id AND ${ofSource})`,
    start && sql`created_at >= ${start}`,
    end && sql`created_at < ${end}`,
    only_abnormal && sql`status = 'needs_attention'`,
  );
  return queryAsJson(
    db,
    sql`SELECT package_id, status FROM strategy_package p WHERE deleted_at IS NULL AND ${filter} ORDER BY package_id DESC`,
  );
}
