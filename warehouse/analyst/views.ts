/** All that analysts may read, and what one row of each is. */
export const VIEW_DESCRIPTIONS: Record<string, [en: string, zh: string]> = {
  task_run: ['A run, at its current revision; voided runs are left out', '任务运行的当前修订版本；不含已作废的运行'],
  candidate_video: ['A video that a run fetched', '一次运行抓回的候选视频'],
  processing_result: [
    'One step of one candidate, being saved included. Steps past their retention give way to one row whose stage is expired',
    '候选视频的每一步处理结果，含候选保存；超过保留期的步骤以一行 expired 代替',
  ],
  download_task: ['The download of a candidate that passed the rules', '业务通过的候选视频的下载任务'],
  asset_attribution: ['A write of a video to the library, and who brought it', '视频的每次写库及其归因的抓取单元'],
  frequency_event: ['A change of a source’s period', '抓取单元的调频记录'],
  strategy_package: ['A package, deleted ones included', '策略包，含已删除的'],
  source: [
    'A Query or account with its schedule, drafts and deleted ones included',
    'Query 或账号及其调度，含草稿和已删除的',
  ],
  crawl_query: ['A Query', '抓取 Query'],
  subscription_account: ['An account', '订阅账号'],
  schedule_policy: ['The schedule of a source', '抓取单元的调度策略'],
  package_15min: ['Current figures by package and quarter of an hour with runs', '按策略包和 15 分钟汇总的当前数据'],
  package_daily: ['Current figures by package and day with runs', '按策略包和业务日汇总的当前数据'],
  source_daily: ['Current figures by source and day with runs', '按抓取单元和业务日汇总的当前数据'],
  source_overlap: [
    'A source’s videos over all time, and how many it alone wrote',
    '抓取单元历来写库的视频数及其中独有的数量',
  ],
  sealed_day: ['A package’s figures as they were when the day was sealed', '策略包在固化时的当日数据'],
  day_revision: ['A change to a day’s figures after its seal', '固化后对当日数据的修订记录'],
  direction_map: ['The package that each legacy direction became', '旧方向与策略包的对应关系'],
};

export const ANALYST_VIEWS = Object.keys(VIEW_DESCRIPTIONS);
