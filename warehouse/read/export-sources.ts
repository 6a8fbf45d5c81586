import { IMPORT_COLUMNS } from '../../catalog/imports/import-sheets.ts';
import { requirePackage } from '../../catalog/packages/read-packages.ts';
import { listSources, type SourceList } from '../../catalog/sources/read-sources.ts';
import type { Cell, Sheet } from '../../catalog/spreadsheet.ts';
import { businessDayOf } from '../../core/calendar.ts';
import { MAX_PAGE_SIZE } from '../../core/contracts/common.ts';
import { CHINESE_COLUMNS } from '../../core/import-wording.ts';
import type { Language } from '../../core/language.ts';
import type { Actor } from '../../core/roles.ts';
import type { PolicyStatus, Priority } from '../../core/vocabulary.ts';
import { recordAudit } from '../../people/audit.ts';
import { withSourceFigures } from './lists.ts';
import type { ReadContext } from './query.ts';

/** With their Chinese headers. */
const STATE_COLUMNS = {
  status: '状态',
  next_run_at: '下次执行',
  consecutive_low_yield_runs: '连续低产次数',
  candidate_count_7d: '近 7 天抓回',
  ingested_count_7d: '近 7 天入库',
  ingest_rate_7d: '近 7 天入库率',
  ingested_count_yesterday: '昨日入库',
};
const CHINESE_HEADERS: Record<string, string> = { ...CHINESE_COLUMNS, ...STATE_COLUMNS };

const CHINESE_VALUES: Record<string, Record<string, string>> = {
  priority: { high: '高', normal: '普通', low: '低' } satisfies Record<Priority, string>,
  origin: { direct: '直接导入', combination: '组合生成' },
  status: {
    draft: '草稿',
    pending: '待执行',
    active: '启用',
    paused: '暂停',
    completed: '已完成',
    deleted: '已删除',
    error: '异常',
  } satisfies Record<PolicyStatus, string>,
};

/** A package's Queries or accounts, under the import's own headers and followed by their state and figures. */
export async function exportSources(
  context: ReadContext,
  actor: Actor,
  list: SourceList,
  language: Language,
): Promise<Sheet> {
  const { db, clock } = context;
  const { name } = await requirePackage(db, list.package_id);
  await db.transaction((tx) =>
    recordAudit(tx, { actor: actor.name, at: clock.now(), package_id: list.package_id }, [
      { action: 'package.export', after_value: { source_type: list.source_type } },
    ]),
  );
  const columns = [...IMPORT_COLUMNS[list.source_type], ...Object.keys(STATE_COLUMNS)];
  const header = columns.map((column) => (language === 'zh' && CHINESE_HEADERS[column]) || column);
  function cellOf(column: string, value: Cell): Cell {
    if (typeof value !== 'string') return value;
    if (column === 'next_run_at') return { date: value };
    return (language === 'zh' && CHINESE_VALUES[column]?.[value]) || value;
  }

  async function* pages(): AsyncGenerator<Cell[][]> {
    let page_token: string | undefined;
    do {
      const page = await listSources(db, list, { page_size: MAX_PAGE_SIZE, page_token });
      const sources = await withSourceFigures(context, page.items);
      yield sources.map((source: Record<string, unknown>) =>
        columns.map((column) => cellOf(column, source[column] as Cell)),
      );
      page_token = page.next_page_token ?? undefined;
    } while (page_token);
  }

  const kind = list.source_type === 'query' ? 'queries' : 'accounts';
  return { name: `${name}-${kind}-${businessDayOf(clock.now())}`, header, pages: pages() };
}
