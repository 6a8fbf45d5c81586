import { spanOf } from '../../core/day-span.ts';
import { idText } from '../../core/contracts/common.ts';
import type { Package, PackageListQuery } from '../../core/contracts/packages.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { anyCasePattern } from '../../infra/postgres/any-case.ts';
import { foundPackage } from './require-package.ts';

const SELECT_PACKAGES = statement('postgres', 'catalog/select-packages');

function selectPackages(db: Queryable, packageId: string | null, query: PackageListQuery): Promise<Package[]> {
  const { page_size, page_token, keyword, status, platform, category_l1, from, to, only_abnormal } = query;
  const created = spanOf({ from, to });
  const filters = [keyword, status, platform, category_l1, ...created, only_abnormal].map((value) => value || null);
  return db.query<Package>(SELECT_PACKAGES, [
    packageId,
    readPageToken(page_token, idText),
    page_size + 1,
    ...filters,
    anyCasePattern(keyword ?? ''),
  ]);
}

export async function getPackage(db: Queryable, packageId: string): Promise<Package> {
  return foundPackage(await selectPackages(db, packageId, { page_size: 1 }), packageId);
}

export async function listPackages(db: Queryable, query: PackageListQuery): Promise<Page<Package>> {
  return toPage(await selectPackages(db, null, query), query.page_size, (row) => row.package_id);
}
