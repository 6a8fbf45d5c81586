import { recordAudit } from '../catalog/audit/record-audit.ts';
import { IMPORT_COLUMNS } from '../catalog/exports/import-sheets.ts';
import type { Cell, Sheet } from '../catalog/exports/spreadsheet.ts';
import { requirePackage } from '../catalog/packages/require-package.ts';
import { listSources, type SourceList } from '../catalog/sources/read-sources.ts';
import { businessDayOf } from '../core/business-day.ts';
import { MAX_PAGE_SIZE } from '../core/contracts/common.ts';
import type { Actor } from '../core/roles.ts';
import type { Stores } from '../storage/stores.ts';
import { withSourceFigures } from './recent-figures.ts';

type Context = Pick<Stores, 'db' | 'clickhouse' | 'clock'>;

const STATE_COLUMNS = [
  'status',
  'next_run_at',
  'consecutive_low_yield_runs',
  'candidate_count_7d',
  'ingested_count_7d',
  'ingest_rate_7d',
  'ingested_count_yesterday',
];

/** A package's Queries or accounts, under the import's own headers and followed by their state and figures. */
export async function exportSources(context: Context, actor: Actor, list: SourceList): Promise<Sheet> {
  const { db, clock } = context;
  const { name } = await requirePackage(db, list.package_id);
  await db.transaction((tx) =>
    recordAudit(tx, { actor: actor.name, at: clock.now(), package_id: list.package_id }, [
      { action: 'package.export', after_value: { source_type: list.source_type } },
    ]),
  );
  const header = [...Object.keys(IMPORT_COLUMNS[list.source_type]), ...STATE_COLUMNS];

  async function* pages(): AsyncGenerator<Cell[][]> {
    let page_token: string | undefined;
    do {
      const page = await listSources(db, list, { page_size: MAX_PAGE_SIZE, page_token });
      const sources = await withSourceFigures(context, page.items);
      yield sources.map((source: Record<string, unknown>) => header.map((column) => source[column] as Cell));
      page_token = page.next_page_token ?? undefined;
    } while (page_token);
  }

  const kind = list.source_type === 'query' ? 'queries' : 'accounts';
  return { name: `${name}-${kind}-${businessDayOf(clock.now())}`, header, pages: pages() };
}
