import { requirePackage } from '../../catalog/packages/require-package.ts';
import { sourceNotFound, type SourceKey } from '../../catalog/sources/read-sources.ts';
import type { FiguresQuery } from '../../core/contracts/figures.ts';
import type { Queryable } from '../../storage/database.ts';
import type { Stores } from '../../storage/stores.ts';
import { oneOrAll, type Narrowing } from '../sum-rollup.ts';

export type FiguresContext = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

/** Whose figures: a package's, or one source's. */
export type Subject = { package_id: string } | SourceKey;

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
    'source_id' in subject ? await packageOf(db, subject) : subject.package_id,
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

async function packageOf(db: Queryable, key: SourceKey): Promise<string> {
  const [source] = await db.query<{ package_id: string }>(
    'SELECT package_id FROM source WHERE source_id = $1 AND source_type = $2',
    [key.source_id, key.source_type],
  );
  if (!source) throw sourceNotFound(key);
  return source.package_id;
}
