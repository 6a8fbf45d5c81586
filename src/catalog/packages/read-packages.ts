import { idText } from '../../core/contracts/common.ts';
import type { Package } from '../../core/contracts/packages.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/page-token.ts';
import type { Queryable } from '../../storage/database.ts';
import { statement } from '../../storage/sql-files.ts';
import { foundPackage } from './require-package.ts';

const SELECT_PACKAGES = statement('postgres', 'catalog/select-packages');

export async function getPackage(db: Queryable, packageId: string): Promise<Package> {
  return foundPackage(await db.query<Package>(SELECT_PACKAGES, [packageId, null, 1]), packageId);
}

export async function listPackages(db: Queryable, { page_size, page_token }: PageRequest): Promise<Page<Package>> {
  const rows = await db.query<Package>(SELECT_PACKAGES, [null, readPageToken(page_token, idText), page_size + 1]);
  return toPage(rows, page_size, (row) => row.package_id);
}
