import { defineMessages } from '../i18n/define-messages.ts';

export const maintenance = defineMessages({
  verification: { zh: '校验', en: 'Verification' },
  verifyHint: {
    zh: '从原始明细重新计算所有指标。分批进行，期间上报照常计入；离开本页即停止。',
    en: 'Recomputes every figure from the raw facts, in pieces. Reports go on counting. Leaving this page stops it.',
  },
  verify: { zh: '开始校验', en: 'Verify' },
  verifying: { zh: '校验中…', en: 'Verifying…' },
  verifyingPiece: {
    zh: '正在校验第 {number, number} 批，共 {count, number} 批',
    en: 'Verifying piece {number, number} of {count, number}',
  },
  notVerified: { zh: '校验后在此查看各项结果', en: 'Verify to see the result of each check' },
  consistent: { zh: '全部 {count, number} 项校验通过。', en: 'All {count, number} checks hold.' },
  inconsistent: {
    zh: '{count, number} 项校验不通过；第一项最接近原因。',
    en: '{count, plural, one {# check fails} other {# checks fail}}. The first is nearest to the cause.',
  },
  holds: { zh: '通过', en: 'Holds' },
  differ: { zh: '{count, number} 处不一致', en: '{count, plural, one {# differs} other {# differ}}' },
  subject: { zh: '对象', en: 'Subject' },
  figure: { zh: '指标', en: 'Figure' },
  expected: { zh: '应为', en: 'Expected' },
  actual: { zh: '实际', en: 'Actual' },
  noRow: { zh: '无记录', en: 'No row' },
  rebuilding: { zh: '重建', en: 'Rebuild' },
  rebuildHint: { zh: '用已存储的上报重新生成所有派生表。', en: 'Remakes every derived table from the stored reports.' },
  rebuild: { zh: '开始重建', en: 'Rebuild' },
  rebuildTitle: { zh: '重建所有指标？', en: 'Rebuild every figure?' },
  rebuildEffect: {
    zh: '重建结束前，页面和 SQL 中的数据都不完整。抓取和上报照常进行。',
    en: 'Figures are incomplete until it ends, on pages and in SQL. Crawling and reporting go on.',
  },
  rebuildStarted: { zh: '重建已开始', en: 'The rebuild has started' },
  idle: { zh: '当前没有进行中的重建。', en: 'No rebuild is under way.' },
  progress: { zh: '{done, number} / {total, number} 次运行', en: '{done, number} of {total, number} runs' },
  startedBy: { zh: '{actor} 于 {time} 发起', en: 'Started by {actor} at {time}' },
  migration: { zh: '历史数据迁移', en: 'Migration' },
  migrationHint: {
    zh: '旧的方向用 crawlbook migrate 迁入。',
    en: 'Legacy directions come in through crawlbook migrate.',
  },
  completion: { zh: '完成率', en: 'Completion rate' },
  placed: { zh: '已归属上报', en: 'Placed reports' },
  unassigned: { zh: '待归属上报', en: 'Unassigned reports' },
  dismissed: { zh: '已忽略上报', en: 'Dismissed reports' },
  directions: { zh: '已迁移方向', en: 'Migrated directions' },
  sources: { zh: '已迁移抓取单元', en: 'Migrated sources' },
  required: { zh: '缺少 package_id 的上报会被拒绝。', en: 'Reports without a package_id are refused.' },
  optional: {
    zh: '缺少 package_id 的上报会进入待归属队列。',
    en: 'Reports without a package_id go to the unassigned queue.',
  },
  incomplete: { zh: '完成率达到 100% 后才能禁止。', en: 'They can be refused once the rate is 100%.' },
  require: { zh: '禁止缺少策略包', en: 'Require a package' },
  requireTitle: { zh: '禁止新数据缺少 package_id？', en: 'Refuse reports without a package_id?' },
  requireEffect: {
    zh: '这类 HTTP 上报和回补将收到错误；来自 Kafka 的仍进入待归属队列。',
    en: 'Crawlers and backfills that send one over HTTP get an error. From Kafka it still goes to the unassigned queue.',
  },
  allow: { zh: '恢复接收', en: 'Accept them again' },
});

export const rebuildPhases = defineMessages({
  clearing: { zh: '正在清空派生表', en: 'Clearing the derived tables' },
  refilling: { zh: '正在重新计算', en: 'Counting the reports again' },
  comparing: { zh: '正在对比已固化的日期', en: 'Comparing the sealed days' },
});

export const checks = defineMessages({
  'current-revision': { zh: '每次运行以最高的有效修订为准', en: 'The highest valid revision of each run counts' },
  'facts-complete': {
    zh: '每个候选视频、处理步骤和写库都恰好记录一次',
    en: 'Every candidate, step and write is in the facts, once',
  },
  'run-funnel': { zh: '运行的数量等于其处理步骤之和', en: 'A run’s counts are what its steps add up to' },
  'funnel-narrows': { zh: '漏斗每一层都不多于上一层', en: 'No stage holds more than the one before it' },
  'run-owner': {
    zh: '每次运行都属于已知抓取单元及其策略包',
    en: 'Every run belongs to a known source and its package',
  },
  'content-url': { zh: '每个写库的视频都保留内容链接', en: 'Every written video keeps its content URL' },
  'primary-attribution': {
    zh: '主归因是视频在包内的首次写库',
    en: 'A primary attribution is the first write in its package',
  },
  'run-losses': { zh: '运行按规则的淘汰数与其候选一致', en: "A run's rejections by rule are those of its candidates" },
  'run-ingested': { zh: '运行的入库量等于其主归因数', en: 'A run has ingested the videos whose primary it holds' },
  'package-ingested': {
    zh: 'Query 与账号的贡献之和等于包内去重视频数',
    en: 'Queries and accounts add up to the package’s videos',
  },
  'library-total': { zh: '内容库总量跨包只计一次', en: 'The library counts each video once' },
  'library-videos': {
    zh: '内容库包含每个已写库的视频及其策略包和首次写库时间',
    en: 'The library has each written video, with its packages and its first write',
  },
  'library-feed': { zh: '变更记录累加后与内容库一致', en: 'The library’s changes add up to its videos' },
  'run-total-by-source': { zh: '抓取单元的运行记录与运行一致', en: 'A source’s run records match its runs' },
  'rollup-15min': { zh: '15 分钟数据等于各运行之和', en: 'The 15-minute figures are the sums of their runs' },
  'rollup-daily': { zh: '策略包每日数据等于各运行之和', en: 'A package’s daily figures are the sums of its runs' },
  'rollup-source-daily': {
    zh: '抓取单元每日数据等于各运行之和',
    en: 'A source’s daily figures are the sums of its runs',
  },
  'rollup-source': { zh: '抓取单元累计数据等于各运行之和', en: 'A source’s lifetime figures are the sums of its runs' },
  'sealed-days': {
    zh: '已固化的日期等于固化值或最近一次修订',
    en: 'A sealed day stands at its seal or its last revision',
  },
});
