// The short names of measures and dimensions, for pages, spreadsheets and messages.
import type { Dimension, ExploreMeasure } from './figures.ts';
import type { Language, Translations } from './language.ts';
import { PLATFORM_DESCRIPTORS } from './platforms/index.ts';
import type { Platform, SourceType } from './vocabulary.ts';

export const DIMENSION_LABELS: Record<Dimension, Translations> = {
  business_day: { zh: '日期', en: 'Day' },
  week: { zh: '周', en: 'Week' },
  month: { zh: '月份', en: 'Month' },
  hour: { zh: '小时', en: 'Hour' },
  package_id: { zh: '策略包', en: 'Package' },
  source_id: { zh: '抓取单元', en: 'Source' },
  source_type: { zh: '抓取单元类型', en: 'Source type' },
  category_l1: { zh: '一级类目', en: 'Category 1' },
  category_l2: { zh: '二级类目', en: 'Category 2' },
  category_l3: { zh: '三级运动', en: 'Category 3' },
  platform: { zh: '平台', en: 'Platform' },
};

export const MEASURE_LABELS: Record<ExploreMeasure, Translations> = {
  run_count: { zh: '运行次数', en: 'Runs' },
  failed_run_count: { zh: '失败的运行', en: 'Failed runs' },
  candidate_count: { zh: '抓回量', en: 'Fetched' },
  canonical_count: { zh: '规范化通过量', en: 'Canonicalized' },
  business_pass_count: { zh: '业务通过量', en: 'Passed the rules' },
  download_success_count: { zh: '下载成功量', en: 'Downloaded' },
  asset_write_count: { zh: '写库量', en: 'Written' },
  ingested_count: { zh: '入库量', en: 'Ingested' },
  download_pending_count: { zh: '待下载量', en: 'Downloads pending' },
  undeduplicated_count: { zh: '未去重的入库量', en: 'Ingested, not deduplicated' },
  library_count: { zh: '计入内容库', en: 'New to the library' },
  ingest_rate: { zh: '入库率', en: 'Ingest rate' },
};

const SOURCE_TYPE_LABELS: Record<SourceType, Translations> = {
  query: { zh: 'Query', en: 'Query' },
  account: { zh: '账号', en: 'Account' },
};

/** The name of a platform or a type of source. Other dimensions have no fixed values. */
export function nameOfValue(dimension: Dimension, value: string, language: Language): string | undefined {
  if (dimension === 'platform') return PLATFORM_DESCRIPTORS[value as Platform].name;
  return dimension === 'source_type' ? SOURCE_TYPE_LABELS[value as SourceType][language] : undefined;
}
