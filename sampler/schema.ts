import type { SamplerTable } from './contracts/sampler.ts';

const table = (
  name: string,
  key: string,
  page: SamplerTable['page'],
  writer: string,
  purpose: SamplerTable['purpose'],
): SamplerTable => ({
  name: `sampler.${name}`,
  key,
  suffix: (['_rule', '_task', '_history'] as const).find((suffix) => name.endsWith(suffix)) ?? null,
  writer: `sampler/tables/${writer}`,
  purpose,
  page,
});

/**
 * Each table with its one writer. The lists on the page and in docs/sampler/service.md are made from this.
 * A transaction locks a domain's rule first and the tally last, which avoids deadlocks.
 */
export const TABLES: SamplerTable[] = [
  table('domain_rule', 'domain', 'domains', 'rules.ts', {
    en: 'The verdict and its evidence, kept for good',
    zh: '判定结果及证据，长期保留',
  }),
  table('judgement_task', 'task_id', 'tasks', 'tasks.ts', {
    en: 'A judgement to make, deleted once made',
    zh: '判定任务，完成即删',
  }),
  table('ratio_history', 'domain', 'domain', 'history.ts', {
    en: 'The last samplings, which a recheck is compared with',
    zh: 'ratio 历史，供复核比对，按条数和时间裁剪',
  }),
  table('robots_rule', 'domain', 'robots', 'robots.ts', {
    en: 'The parsed robots.txt, refreshed at a recheck',
    zh: 'robots 解析结果，复核时刷新',
  }),
  table('domain_claim_task', 'domain', 'claims', 'claims.ts', {
    en: "An outside party's claim, returned when its TTL ends",
    zh: '外部认领状态，到期自动交还',
  }),
  table('callback_outbox', 'domain', null, 'outbox.ts', { en: 'Callbacks not yet acknowledged', zh: '尚未确认的回调' }),
  table('audit_log', 'domain', null, 'audit.ts', {
    en: 'Overrules and hints, with who made them',
    zh: '人工改判与外部回报的审计记录',
  }),
  table('daily_tally', 'day, name', null, 'tally.ts', {
    en: 'Counts by day, so that no figure scans the domains',
    zh: '按天计数，统计无需扫描全部域名',
  }),
  table('browser_session', 'secret_hash', null, 'sessions.ts', { en: 'Signed-in browsers', zh: '已登录的浏览器会话' }),
];
