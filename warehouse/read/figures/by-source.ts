import { idText } from '../../../core/contracts/common.ts';
import type { FiguresQuery, SourceFigures } from '../../../core/contracts/figures.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../../core/contracts/page-token.ts';
import { resolveDayRange } from '../day-range.ts';
import { NO_MEASURES, toCounts } from '../../model.ts';
import { sumRollup } from '../sum-rollup.ts';
import type { ReadContext } from '../subject.ts';
import { scopeOf } from './scope.ts';

type SourceRow = Pick<SourceFigures, 'source_id' | 'source_type' | 'platform' | 'label' | 'is_deleted'>;

const SOURCES = `
  SELECT source_id, source_type, platform, label, deleted_at IS NOT NULL AS is_deleted FROM source
  WHERE package_id = $1 AND source_id > $2
    AND ($3::text IS NULL OR platform = $3) AND ($4::text IS NULL OR source_type = $4)
  ORDER BY source_id LIMIT $5`;

/** Deleted sources keep their rows, so that the rows add up to the package. */
export async function listSourceFigures(
  { db, clickhouse, clock }: ReadContext,
  package_id: string,
  query: FiguresQuery & PageRequest,
): Promise<Page<SourceFigures>> {
  const { where } = await scopeOf(db, { package_id }, query);
  const after = readPageToken(query.page_token, idText) ?? '';
  const sources = await db.query<SourceRow>(SOURCES, [
    package_id,
    after,
    query.platform ?? null,
    query.source_type ?? null,
    query.page_size + 1,
  ]);
  const sums = await sumRollup(clickhouse, {
    range: resolveDayRange(clock, query),
    where: { ...where, source_id: sources.map((source) => source.source_id) },
    by: ['source_id'],
  });
  const sumsOf = new Map(sums.map((row) => [row.source_id, row]));
  const rows = sources.map((source) => ({ ...source, ...toCounts(sumsOf.get(source.source_id) ?? NO_MEASURES) }));
  return toPage(rows, query.page_size, (row) => row.source_id);
}
