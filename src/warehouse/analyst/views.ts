/** All that analysts may read. */
export const ANALYST_VIEWS = [
  'task_run',
  'candidate_video',
  'processing_result',
  'download_task',
  'asset_attribution',
  'frequency_event',
  'strategy_package',
  'source',
  'crawl_query',
  'subscription_account',
  'schedule_policy',
  'package_15min',
  'package_daily',
  'source_daily',
];
