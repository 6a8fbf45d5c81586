import type { LogGap } from './contracts/notifications.ts';
import type { AttentionReason } from './contracts/packages.ts';
import type { Translations } from './language.ts';

// What the dashboard and chat messages both call a reason's code.

export const ATTENTION_REASON_NAMES = {
  LOW_INGEST_RATE: { zh: '入库率低于阈值', en: 'Ingest rate under its threshold' },
  INTAKE_COLLAPSED: { zh: '入库量骤降', en: 'Intake collapsed' },
  TASKS_FAILING: { zh: '最近 3 个任务均失败', en: 'Its last 3 tasks failed' },
} as const satisfies Record<AttentionReason, Translations>;

export const RUN_ERROR_NAMES = {
  ACCESS_DENIED: { zh: '无权访问', en: 'Access denied' },
  NOT_FOUND: { zh: '不存在', en: 'Not found' },
  RATE_LIMITED: { zh: '被平台限流', en: 'Rate limited' },
  LEASE_EXPIRED: { zh: '租约过期', en: 'Lease expired' },
  NETWORK_ERROR: { zh: '网络错误', en: 'Network error' },
  TIMEOUT: { zh: '超时', en: 'Timed out' },
  VIDEOS_REFUSED: { zh: '视频均被拒绝访问', en: 'Its videos were refused' },
  INCOMPLETE_LISTING: { zh: '列表不完整', en: 'Listing broke off' },
  TOO_LARGE: { zh: '超过大小上限', en: 'Over the size limit' },
  CRAWLER_ERROR: { zh: '爬虫出错', en: 'The crawler failed' },
  JS_CHALLENGE_FAILED: { zh: '缺少可用的 JavaScript 运行时或求解脚本', en: 'No working JavaScript runtime or solver' },
  FFMPEG_MISSING: { zh: '未安装 ffmpeg', en: 'ffmpeg is not installed' },
  STORAGE_ERROR: { zh: '存储失败', en: 'Storing failed' },
  WORKER_STOPPED: { zh: '爬虫已停止', en: 'The worker stopped' },
} as const;

export const QUALITY_REASON_NAMES = {
  MALFORMED: { zh: '不是运行上报', en: 'Not a run report' },
  TOO_LARGE: { zh: '消息过大', en: 'Too large' },
  STAGE_SKIPPED: { zh: '跳过了处理环节', en: 'A stage was skipped' },
  COUNTS_GROW: { zh: '漏斗数量不降反升', en: 'Counts grow along the funnel' },
  NO_CONTENT_URL: { zh: '视频缺少内容链接', en: 'Passed without a content URL' },
  STARTS_IN_FUTURE: { zh: '开始时间在未来', en: 'Starts in the future' },
  TIME_OUT_OF_RANGE: { zh: '时间超出范围', en: 'A time is out of range' },
  LEASED_TO_OTHER_SOURCE: { zh: '该运行属于其他抓取单元', en: 'Leased for another source' },
  REVISION_CONFLICT: { zh: '同一修订号内容不同', en: 'Same revision, other content' },
  WAREHOUSE_REFUSED: { zh: '数据仓库拒绝写入', en: 'Refused by the warehouse' },
} as const;

/** `2: 40–57, 5: 13–?`: each partition with the offsets that it lost. */
export const describeGaps = (gaps: LogGap[]): string =>
  gaps
    .map(({ partition, first_offset, last_offset }) => `${partition}: ${first_offset}–${last_offset ?? '?'}`)
    .join(', ');
