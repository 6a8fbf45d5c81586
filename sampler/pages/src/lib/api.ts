import type { Verdict } from '$contracts/judgement';
import type {
  CalibrationInUse,
  Claim,
  DomainRow,
  DomainRule,
  JudgementTask,
  OutboxState,
  Quality,
  RatioEntry,
  RecheckAccepted,
  RobotsRow,
  RobotsRule,
  SamplerAudit,
  SamplerSession,
  SamplerSummary,
  SamplerTable,
  Submitted,
} from '$contracts/sampler';
import { call, endpoint, type Page } from '$lib/api/client';
import type { PageQuery } from '$lib/api/paged-list.svelte';

type Search = Partial<PageQuery> & { keyword?: string };

const anonymous = true;

/** The same in the API and among the pages. */
export const domainPath = (domain: string): string => `/domains/${encodeURIComponent(domain)}`;

export const getSession = () => call<SamplerSession>('GET', '/session', { anonymous });
export const signIn = (body: { token: string; name: string }) => call('POST', '/session', { body, anonymous });

export const summary = () => endpoint<SamplerSummary>('/summary');
export const quality = () => endpoint<Quality>('/quality');
export const outbox = () => endpoint<OutboxState>('/outbox');
export const calibrationInUse = () => endpoint<CalibrationInUse>('/calibration');
export const tableList = () => endpoint<Page<SamplerTable>>('/tables');

export const domainList = (query: Search & { verdict?: Verdict }) => endpoint<Page<DomainRow>>('/domains', query);
export const taskList = (query: Search & { state?: JudgementTask['state']; domain?: string }) =>
  endpoint<Page<JudgementTask>>('/tasks', query);
export const robotsList = (query: Search) => endpoint<Page<RobotsRow>>('/robots', query);
export const claimList = (query: Search) => endpoint<Page<Claim>>('/claims', query);

export const ruleOf = (domain: string) => endpoint<DomainRule>(domainPath(domain));
export const historyOf = (domain: string) => endpoint<Page<RatioEntry>>(`${domainPath(domain)}/history`);
export const auditOf = (domain: string, query: PageQuery) =>
  endpoint<Page<SamplerAudit>>(`${domainPath(domain)}/audit`, query);
export const robotsOf = (domain: string) => endpoint<RobotsRule>(`/robots/${encodeURIComponent(domain)}`);

export const submitDomains = (domains: string[]) => call<Submitted>('POST', '/domains', { body: { domains } });
export const recheck = (domain: string) =>
  call<RecheckAccepted>('POST', '/recheck', { body: { domain, signal: 'operator_request' } });
export const overrule = (domain: string, body: { verdict: Verdict; reason: string }) =>
  call('PUT', `${domainPath(domain)}/overrule`, { body });
export const undoOverrule = (domain: string) => call('DELETE', `${domainPath(domain)}/overrule`);
