import type { SqlExample } from '../../core/contracts/sql.ts';
import { statement } from '../../infra/sql-files.ts';

const NAMES = {
  'daily-intake': { en: 'Intake by package and day, last 7 days', zh: '近 7 天各策略包每日入库' },
  'hourly-intake': { en: 'Intake by hour since yesterday', zh: '昨日以来每小时入库' },
  'best-sources': { en: 'Sources that brought the most, last 7 days', zh: '近 7 天入库最多的抓取单元' },
  'fruitless-sources': {
    en: 'Sources that ran and brought nothing, last 30 days',
    zh: '近 30 天有运行但无入库的抓取单元',
  },
  'category-intake': { en: 'Intake by category, last 7 days', zh: '近 7 天各类目入库' },
  rejections: { en: 'Rejections by stage and rule, last 7 days', zh: '近 7 天各阶段和规则的过滤量' },
  'failed-runs': { en: 'Failed runs by platform and error, last 7 days', zh: '近 7 天各平台的运行失败原因' },
  'repeated-videos': { en: 'Videos written more than once, last 7 days', zh: '近 7 天被重复写入的视频' },
  'period-distribution': { en: 'Sources by period', zh: '抓取单元的调度周期分布' },
  'revised-days': { en: 'Days that changed after their seal', zh: '固化后被修订的业务日' },
};

export const SQL_EXAMPLES: SqlExample[] = Object.entries(NAMES).map(([example_id, name]) => ({
  example_id,
  name,
  query: statement('clickhouse', `examples/${example_id}`).trim(),
}));
