import { requirePackage } from '../../../catalog/packages/require-package.ts';
import type { FiguresQuery } from '../../../core/contracts/figures.ts';
import type { Queryable } from '../../../infra/postgres/database.ts';
import { packageOfSource, type Subject } from '../subject.ts';
import { oneOrAll, type Narrowing } from '../sum-rollup.ts';

export interface Scope {
  package_id: string;
  where: Narrowing;
  isWholePackage: boolean;
}

/** A deleted source keeps its figures, for as long as its package is there. */
export async function scopeOf(
  db: Queryable,
  subject: Subject,
  { platform, source_type }: FiguresQuery,
): Promise<Scope> {
  const source_id = 'source_id' in subject ? subject.source_id : undefined;
  const { package_id } = await requirePackage(
    db,
    'source_id' in subject ? await packageOfSource(db, subject) : subject.package_id,
  );
  return {
    package_id,
    where: {
      package_id: [package_id],
      source_id: oneOrAll(source_id),
      platform: oneOrAll(platform),
      source_type: oneOrAll(source_type),
    },
    isWholePackage: !source_id && !platform && !source_type,
  };
}
