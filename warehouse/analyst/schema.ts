// What analysts are told: the views, the meaning of each column, and example statements.
import type { SqlExample, SqlSchema, Wording } from '../../core/contracts/sql.ts';
import { DIMENSION, MEASURE } from '../../core/figures.ts';
import { RUN_FIELDS } from '../../core/report/optional-fields.ts';
import { may, type Permission, type Role } from '../../core/roles.ts';
import { COLLECTION_FIELDS, VIDEO_FIELDS } from '../../core/video-fields.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { statement } from '../../infra/sql-files.ts';

/** All that analysts may read, and what one row of each is. */
const VIEW_DESCRIPTIONS: Record<string, [en: string, zh: string]> = {
  task_run: [
    'A run at its current revision, or one whose lease ran out without a report; voided runs are left out',
    '任务运行的当前修订版本，以及租约过期而未上报的运行；不含已作废的运行',
  ],
  candidate_video: ['A video that a run fetched', '一次运行抓回的候选视频'],
  processing_result: [
    'One step of one candidate, being saved included. Steps past their retention give way to one row whose stage is expired',
    '候选视频的每一步处理结果，含候选保存；超过保留期的步骤以一行 expired 代替',
  ],
  download_task: ['The download of a candidate that passed the rules', '业务通过的候选视频的下载任务'],
  asset_attribution: ['A write of a video to the library, and who brought it', '视频的每次写库及其归因的抓取单元'],
  asset: ['A video of the library; blocked ones are left out', '内容库中的视频；不含已屏蔽的'],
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
  operation_audit: [
    'A record of the audit log, for the roles that may read that',
    '操作审计记录；仅限可查看审计日志的角色',
  ],
};

export const ANALYST_VIEWS = Object.keys(VIEW_DESCRIPTIONS);

/** What clients call the database of the views, whatever its real name is. */
export const ANALYST_DATABASE = 'crawlbook';

/** The views that not everybody may read. */
const PERMISSION_BY_VIEW: Record<string, Permission> = { operation_audit: 'audit' };

export function isHiddenFrom(role: Role, view: string): boolean {
  return Object.entries(PERMISSION_BY_VIEW).some(([name, permission]) => name === view && !may(role, permission));
}

const DECLARED = { ...MEASURE, ...DIMENSION, ...VIDEO_FIELDS, ...RUN_FIELDS };

/** A name means the same in every view, unless `view.name` is here. */
const DESCRIPTIONS: Record<string, [en: string, zh: string]> = {
  ...Object.fromEntries(Object.entries(DECLARED).map(([name, { en, zh }]) => [name, [en, zh]])),
  ...Object.fromEntries(
    COLLECTION_FIELDS.map((name) => [
      `has_${name}`,
      [`Whether ${name} is known; if not, it is empty`, `${name} 是否已知；未知时该列为空`],
    ]),
  ),
  query_id: ['The Query; source_id in other views', 'Query ID，即其他视图的 source_id'],
  account_id: ['The account; source_id in other views', '账号 ID，即其他视图的 source_id'],
  run_id: ['The run', '运行 ID'],
  revision: ['The revision of the report that counts; 0 without one', '当前生效的报告修订号；未上报为 0'],
  task_id: ['The task; NULL for a run that was never leased', '任务 ID；未经领取的运行为 NULL'],
  schedule_policy_id: ['The source’s schedule', '调度策略 ID'],
  version_id: ['The package version', '策略包版本 ID'],
  'frequency_event.business_day': ['The Singapore day of the change', '调频发生的新加坡日期'],
  bucket: ['The start of the quarter of an hour in which the runs started', '运行开始时间所在 15 分钟的起点'],
  scheduled_at: ['When the task was due', '计划执行时间'],
  started_at: ['When the run started', '运行开始时间'],
  finished_at: ['When it ended', '结束时间'],
  received_at: ['When the report arrived; without one, when the lease ran out', '报告接收时间；未上报时为租约过期时间'],
  worker_id: ['The worker that leased it; NULL for a run that was never leased', '领取该运行的爬虫；未经领取为 NULL'],
  attempt: ['Its place among its task’s runs, from 1', '任务的第几次尝试，从 1 开始'],
  lease_outcome: [
    'running, succeeded, failed, expired, cancelled or released',
    '租约状态：running、succeeded、failed、expired、cancelled 或 released',
  ],
  is_reported: [
    'Whether a report of it counts. Only those runs are in the figures',
    '是否有生效的报告；只有已上报的运行计入统计',
  ],
  created_at: ['When it was recorded', '创建时间'],
  updated_at: ['When it last changed', '最后更新时间'],
  deleted_at: ['When it was deleted; otherwise NULL', '删除时间；未删除为 NULL'],
  completed_at: ['When a one-off source finished', '一次性抓取单元的完成时间'],
  'task_run.status': ['filtered, succeeded or failed', '运行状态：filtered、succeeded 或 failed'],
  'download_task.status': ['pending, succeeded or failed', '下载状态：pending、succeeded 或 failed'],
  'strategy_package.status': [
    'The state of the package, such as draft, running or paused',
    '策略包状态，如 draft、running、paused',
  ],
  'crawl_query.status': [
    'The state of the Query itself; schedule_policy has its schedule’s',
    '业务身份状态；调度状态见 schedule_policy',
  ],
  'subscription_account.status': [
    'The state of the account itself; schedule_policy has its schedule’s',
    '业务身份状态；调度状态见 schedule_policy',
  ],
  status: [
    'draft, pending, active, paused, completed, deleted or error',
    '调度状态：draft、pending、active、paused、completed、deleted 或 error',
  ],
  written_count: ['Distinct videos that it wrote; counts-only runs are left out', '写库的去重视频数；不含仅计数运行'],
  exclusive_count: ['Those that no other source of the package wrote', '其中策略包内其他抓取单元均未写库的视频数'],
  ingest_rate: ['ingested_count / candidate_count; NULL without candidates', '入库率：入库量 / 抓回量；无抓回为 NULL'],
  write_rate: [
    'asset_write_count / candidate_count; NULL without candidates',
    '写库率：写库量 / 抓回量；无抓回为 NULL',
  ],
  is_counts_only: ['Whether the report had counts and no candidates', '报告是否只有计数而无明细'],
  schedule_period: ['Days between runs; 0 is one-off', '调度周期（天）；0 为一次性'],
  previous_schedule_period: ['The period before the last change', '上一次的调度周期'],
  schedule_period_before: ['The period when the run was leased', '领取运行时的调度周期'],
  schedule_period_after: ['The period after the run', '运行后的调度周期'],
  old_schedule_period: ['The period before the change', '调频前的周期'],
  new_schedule_period: ['The period after the change', '调频后的周期'],
  error_code: [
    'Why the run failed; LEASE_EXPIRED when its lease ran out',
    '运行失败的错误码；租约过期为 LEASE_EXPIRED',
  ],
  retry_count: ['Retries before this attempt', '重试次数'],
  candidate_id: ['The candidate, unique within its run', '候选 ID，在一次运行内唯一'],
  asset_key: ['The video’s identity, the same for all its URLs', '视频的唯一键，不随 URL 写法变化'],
  asset_id: ['The same as asset_key', '同 asset_key'],
  platform_video_id: ['The platform’s own id of the video', '平台原始 ID'],
  url: ['The URL as the crawler reported it', '爬虫上报的 URL'],
  original_url: ['The URL as the crawler reported it', '原始 URL'],
  title: ['The video’s title', '标题'],
  author: ['The video’s author', '作者'],
  published_at: ['When the video was published', '发布时间'],
  fetched_at: ['When the video was fetched', '抓回时间'],
  last_stage_passed: ['The last stage that the candidate passed', '最后通过的阶段'],
  rejected_rule_id: ['The rule that rejected it', '拒绝它的规则'],
  rejected_reason_code: ['Why it was rejected', '被拒绝的原因码'],
  processing_result_id: ['The step', '处理结果 ID'],
  step_number: ['The step’s place among the candidate’s; 0 is being saved', '步骤序号；0 为候选保存'],
  stage_order: ['The stage’s place, from 1 to 5; 0 for expired steps', '阶段顺序，1 到 5；步骤已过期时为 0'],
  stage: [
    'candidate_saved, canonicalized, business_passed, downloaded, asset_written or expired',
    '阶段：候选保存、规范化、业务通过、下载、写库或已过期（expired）',
  ],
  rule_id: ['The rule that was tried', '规则 ID'],
  rule_version: ['The version of the rule', '规则版本'],
  result: ['pass, reject or expired', '结果：pass、reject 或 expired（步骤已过期）'],
  reason_code: ['The reason, as a code', '原因码'],
  processed_at: ['When the step was done', '处理时间'],
  download_task_id: ['The download', '下载任务 ID'],
  media_ref: ['Where the crawler stored the file', '媒体引用'],
  package_ids: ['The packages that wrote it', '写入过该视频的策略包'],
  first_ingested_at: ['When it was first written', '首次写库时间'],
  'asset.business_day': [
    'The Singapore day on which the run that first wrote it started',
    '首次写库的运行所属的业务日',
  ],
  is_primary: ['Whether the video counts for this write in its package', '是否为该视频在策略包内的主归因'],
  frequency_event_id: ['The change', '调频记录 ID'],
  triggered_by: ['Who or what made the change', '触发人'],
  next_run_at: ['When the source is next due', '下次执行时间'],
  name: ['The package’s name', '策略包名称'],
  owner: ['Who answers for the package', '负责人'],
  'strategy_package.description': ['What the package is for', '策略包说明'],
  is_sample: ['Whether it is sample data', '是否为样例数据'],
  label: ['The Query’s text or the account’s name', 'Query 文本或账号名称'],
  query_text: ['The text that is searched for', 'Query 文本'],
  origin: ['Where the Query came from', 'Query 的出处'],
  account_url: ['The account’s page', '账号主页 URL'],
  account_name: ['The account’s name', '账号名称'],
  priority: ['high, normal or low', '优先级：high、normal 或 low'],
  enabled: ['Whether the schedule is switched on', '调度是否启用'],
  consecutive_low_yield_runs: ['Low-yield runs in a row', '连续低产出次数'],
  idempotency_key: ['The key of the request that wrote it', '写入请求的幂等键'],
  sealed_at: ['When the day was sealed', '固化时间'],
  revision_number: ['The record’s place in the order of all revisions', '修订记录序号'],
  cause: ['late_report, correction, backfill, undo or rebuild', '修订类型：迟到、更正、回补、撤销或重建'],
  reason: ['The sender’s reason; otherwise the cause', '提交者给出的原因；未填写时为修订类型'],
  actor: ['Who sent the change', '操作人'],
  batch_id: ['The backfill behind it', '回补批次 ID'],
  run_ids: ['Up to 20 of the runs behind it', '相关的运行，最多 20 个'],
  direction_id: ['The legacy direction', '旧方向 ID'],
  direction_name: ['The legacy direction’s name', '旧方向名称'],
  audit_id: ['The record', '审计记录 ID'],
  action: ['What was done, such as package.publish', '操作，如 package.publish'],
  'operation_audit.actor': ['Who did it', '操作人'],
  'operation_audit.batch_id': ['The import or backfill that it was part of', '所属的导入或回补批次 ID'],
  'operation_audit.business_day': ['The Singapore day of the action', '操作发生的新加坡日期'],
  file_sha256: ['The SHA-256 of the imported file', '导入文件的 SHA-256'],
  row_number: ['The row of the imported file', '导入文件中的行号'],
  before_value: ['What it was before, as JSON text', '操作前的值（JSON 文本）'],
  after_value: ['What it was afterwards, as JSON text', '操作后的值（JSON 文本）'],
};

/** Empty for a column that nobody has described. */
function describeColumn(view: string, column: string): Wording {
  const [, figure, side] = (view === 'day_revision' && /^(.+)_(before|after)$/.exec(column)) || [];
  const [en, zh] = DESCRIPTIONS[`${view}.${column}`] ?? DESCRIPTIONS[figure ?? column] ?? ['', ''];
  if (!side || !en) return { en, zh };
  return side === 'before' ? { en: `Before: ${en}`, zh: `修订前的${zh}` } : { en: `After: ${en}`, zh: `修订后的${zh}` };
}

const COLUMNS = `
  SELECT table, name, type, character_octet_length, numeric_precision, numeric_precision_radix, numeric_scale,
    datetime_precision
  FROM system.columns
  WHERE database = currentDatabase() AND table IN {views: Array(String)}
  ORDER BY position`;

interface EngineColumn {
  table: string;
  name: string;
  type: string;
  character_octet_length: number | null;
  numeric_precision: number | null;
  numeric_precision_radix: number | null;
  numeric_scale: number | null;
  datetime_precision: number | null;
}

export interface View {
  name: string;
  description: Wording;
  columns: (EngineColumn & { description: Wording })[];
}

const knownColumns = new WeakMap<ClickHouse, EngineColumn[]>();

/** The views that a role may read. Names and types come from the engine, so they cannot differ from what a query meets. */
export async function readViews(clickhouse: ClickHouse, role: Role): Promise<View[]> {
  const columns =
    knownColumns.get(clickhouse) ?? (await clickhouse.query<EngineColumn>(COLUMNS, { views: ANALYST_VIEWS }));
  knownColumns.set(clickhouse, columns);
  return Object.entries(VIEW_DESCRIPTIONS)
    .filter(([view]) => !isHiddenFrom(role, view))
    .map(([view, [en, zh]]) => ({
      name: view,
      description: { en, zh },
      columns: columns
        .filter(({ table }) => table === view)
        .map((column) => ({ ...column, description: describeColumn(view, column.name) })),
    }));
}

export async function readSqlSchema(clickhouse: ClickHouse, role: Role): Promise<SqlSchema> {
  const { seconds, memoryBytes, resultBytes, resultRows } = clickhouse.restrictedLimits;
  return {
    views: (await readViews(clickhouse, role)).map((view) => ({
      ...view,
      columns: view.columns.map(({ name, type, description }) => ({
        name,
        type: type.replace(/^LowCardinality\((.*)\)$/, '$1'),
        description,
      })),
    })),
    limits: { seconds, memory_bytes: memoryBytes, result_bytes: resultBytes, rows: resultRows },
  };
}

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
