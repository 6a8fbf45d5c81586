import { defineMessages } from '../i18n/define-messages.ts';
import { wordFor } from '../i18n/word-for.ts';
import { ruleSettings } from './rule-settings.ts';
import { ruleName } from './rules.ts';

/** Fields of audit records and of requests, as the forms label them. One that is not listed shows under its own name. */
export const auditFields = defineMessages({
  name: { zh: '名称', en: 'Name' },
  username: { zh: '用户名', en: 'Username' },
  query_text: { zh: 'Query 原文', en: 'Query' },
  account_name: { zh: '账号名称', en: 'Account name' },
  account_url: { zh: '账号原始 URL', en: 'Account URL' },
  owner: { zh: '负责人', en: 'Owner' },
  owner_user_id: { zh: '关联用户', en: 'Linked user' },
  description: { zh: '描述', en: 'Description' },
  status: { zh: '状态', en: 'Status' },
  role: { zh: '角色', en: 'Role' },
  platform: { zh: '平台', en: 'Platform' },
  enabled_platforms: { zh: '平台启用范围', en: 'Enabled platforms' },
  source_type: { zh: '抓取单元类型', en: 'Kind of source' },
  category_l1: { zh: '一级类目', en: 'Category 1' },
  category_l2: { zh: '二级类目', en: 'Category 2' },
  category_l3: { zh: '三级运动', en: 'Category 3' },
  language: { zh: '语言', en: 'Language' },
  priority: { zh: '优先级', en: 'Priority' },
  schedule_period: { zh: '调度周期', en: 'Period' },
  starts_paused: { zh: '发布后暂停', en: 'Published paused' },
  is_period_locked: { zh: '锁定周期', en: 'Period locked' },
  next_run_at: { zh: '下次执行时间', en: 'Next run' },
  paused_reason: { zh: '暂停原因', en: 'Reason for the pause' },
  attention_reasons: { zh: '需关注原因', en: 'Attention reasons' },
  catch_up: { zh: '补跑', en: 'Catch up' },
  reason: { zh: '原因', en: 'Reason' },
  reason_code: { zh: '原因', en: 'Reason' },
  rule_version: { zh: '规则版本', en: 'Rule version' },
  version_number: { zh: '版本', en: 'Version' },
  low_yield_threshold: { zh: '低产阈值', en: 'Low-yield threshold' },
  high_yield_threshold: { zh: '高产阈值', en: 'High-yield threshold' },
  max_retries: { zh: '最大重试次数', en: 'Retries' },
  min_ingest_rate: { zh: '最低入库率', en: 'Lowest ingest rate' },
  listing_limit: { zh: '单次抓取上限', en: 'Listing limit' },
  daily_task_budget: { zh: '每日预算', en: 'Daily budget' },
  is_ladder_frozen: { zh: '冻结调频', en: 'Ladder frozen' },
  cooldown_until: { zh: '冷却至', en: 'Cool-down until' },
  total_rows: { zh: '总行数', en: 'Rows' },
  valid_rows: { zh: '有效行', en: 'Valid rows' },
  duplicate_rows: { zh: '重复行', en: 'Duplicate rows' },
  error_rows: { zh: '错误行', en: 'Error rows' },
  is_disabled: { zh: '已停用', en: 'Disabled' },
  is_enabled: { zh: '已启用', en: 'Enabled' },
  is_shared: { zh: '已共享', en: 'Shared' },
  format: { zh: '格式', en: 'Format' },
  kinds: { zh: '通知类型', en: 'Notifications' },
  url_origin: { zh: '主机', en: 'Host' },
  has_secret: { zh: '有密钥', en: 'Has a secret' },
  is_url_changed: { zh: '地址已更换', en: 'URL changed' },
  is_secret_changed: { zh: '密钥已更换', en: 'Secret changed' },
  query: { zh: 'SQL', en: 'SQL' },
  queue: { zh: '队列', en: 'Queue' },
  password: { zh: '密码', en: 'Password' },
  current_password: { zh: '当前密码', en: 'Current password' },
  new_password: { zh: '新密码', en: 'New password' },
  token: { zh: '令牌', en: 'Token' },
  url: { zh: '地址', en: 'URL' },
  secret: { zh: '签名密钥', en: 'Signing secret' },
  keyword: { zh: '关键词', en: 'Keyword' },
  actor: { zh: '操作人', en: 'Actor' },
  domain: { zh: '域名', en: 'Domain' },
  domains: { zh: '域名', en: 'Domains' },
  changes: { zh: '修改内容', en: 'Changes' },
  day: { zh: '日期', en: 'Day' },
  from: { zh: '开始', en: 'From' },
  to: { zh: '结束', en: 'To' },
  created_at: { zh: '创建时间', en: 'Created' },
  updated_at: { zh: '更新时间', en: 'Updated' },
  package_id: { zh: '策略包 ID', en: 'Package id' },
  source_id: { zh: '抓取单元 ID', en: 'Source id' },
  run_id: { zh: '运行 ID', en: 'Run id' },
  batch_id: { zh: '批次 ID', en: 'Batch id' },
  file_sha256: { zh: '文件 SHA-256', en: 'File SHA-256' },
  row_number: { zh: '行号', en: 'Row' },
  idempotency_key: { zh: '幂等键', en: 'Idempotency key' },
});

export const ruleOf = (path: string): string | undefined => /^rules\.business_rules\.(\w+)\./.exec(path)?.[1];

/** The field that a path such as `rules.business_rules.blacklist.words.3` ends in. */
export const fieldOf = (path: string): string => path.split('.').findLast((part) => !/^\d+$/.test(part)) ?? '';

export function fieldName(path: string): string {
  const [rule, field] = [ruleOf(path), fieldOf(path)];
  return rule ? `${ruleName(rule)} · ${wordFor(ruleSettings, field)}` : wordFor(auditFields, field);
}
