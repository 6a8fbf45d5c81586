import { pageOf, pageQuery } from '../../core/contracts/common.ts';
import type { Api } from '../../infra/http/server.ts';
import type { SamplerContext } from '../context.ts';
import {
  claimedSchema,
  claimRequestSchema,
  claimSchema,
  domainParams,
  domainRowSchema,
  domainRuleSchema,
  domainsQuery,
  hintSchema,
  overruleSchema,
  ratioEntrySchema,
  recheckAcceptedSchema,
  recheckSchema,
  samplerAuditSchema,
  searchQuery,
  submitSchema,
  submittedSchema,
  type RecheckAccepted,
  type Submitted,
} from '../contracts/sampler.ts';
import { auditOf } from '../tables/audit.ts';
import { claimDomains, listClaims } from '../tables/claims.ts';
import { historyOf, signalsUsedUp } from '../tables/history.ts';
import { findRule, listRules, refuseUnjudged, verdictsOf } from '../tables/rules.ts';
import { inChange } from '../tables/tally.ts';
import { queueNewDomains, queueSignals } from '../tables/tasks.ts';
import { acceptHint, setOverrule } from '../verdicts.ts';
import { ADMIN, ADMIN as config, ADMIN_OR_PARTNER } from './access.ts';

// The most domains, each of the greatest length.
const bodyLimit = 4 * 1024 * 1024;
const tags = ['Domains'];
const ofDomain = { tags, params: domainParams };

export function domainRoutes(app: Api, context: SamplerContext): void {
  const { db } = context;

  app.post(
    '/v1/domains',
    {
      config,
      bodyLimit,
      schema: { tags, summary: 'Submit domains to be judged', body: submitSchema, response: { 202: submittedSchema } },
    },
    async ({ body }, reply) => reply.status(202).send(await submitDomains(context, body.domains)),
  );

  app.post(
    '/v1/recheck',
    {
      config,
      bodyLimit,
      schema: {
        tags,
        summary: 'Report an anomaly, so that a domain is sampled again',
        body: recheckSchema,
        response: { 202: recheckAcceptedSchema },
      },
    },
    async ({ body: { domain, domains = [], signal } }, reply) =>
      reply.status(202).send(await requestRechecks(context, domain ? [domain, ...domains] : domains, signal)),
  );

  app.get(
    '/v1/domains',
    {
      config,
      schema: {
        tags,
        summary: 'List judged domains',
        querystring: domainsQuery,
        response: { 200: pageOf(domainRowSchema) },
      },
    },
    ({ query }) => listRules(db, query),
  );

  app.get(
    '/v1/domains/:domain',
    {
      config,
      schema: { ...ofDomain, summary: "Get a domain's verdict and evidence", response: { 200: domainRuleSchema } },
    },
    async ({ params: { domain } }) => (await findRule(db, domain)) ?? refuseUnjudged(domain),
  );

  app.get(
    '/v1/domains/:domain/history',
    {
      config,
      schema: { ...ofDomain, summary: "List a domain's last samplings", response: { 200: pageOf(ratioEntrySchema) } },
    },
    async ({ params }) => ({ items: await historyOf(db, params.domain), next_page_token: null }),
  );

  app.get(
    '/v1/domains/:domain/audit',
    {
      config,
      schema: {
        ...ofDomain,
        summary: "List a domain's overrules and hints",
        querystring: pageQuery,
        response: { 200: pageOf(samplerAuditSchema) },
      },
    },
    ({ params, query }) => auditOf(db, params.domain, query),
  );

  app.put(
    '/v1/domains/:domain/overrule',
    {
      config,
      schema: { ...ofDomain, summary: 'Overrule a verdict', body: overruleSchema, response: { 200: domainRuleSchema } },
    },
    ({ operator, params, body }) => setOverrule(context, operator, params.domain, body),
  );

  app.delete(
    '/v1/domains/:domain/overrule',
    { config, schema: { ...ofDomain, summary: 'Undo an overrule', response: { 200: domainRuleSchema } } },
    ({ operator, params }) => setOverrule(context, operator, params.domain, null),
  );
}

export function claimRoutes(app: Api, context: SamplerContext): void {
  const tags = ['Claims'];
  const { db, clock } = context;

  app.post(
    '/v1/claims',
    {
      config: ADMIN_OR_PARTNER,
      schema: { tags, summary: 'Claim exported domains', body: claimRequestSchema, response: { 200: claimedSchema } },
    },
    ({ body }) => inChange(db, clock.now(), (change) => claimDomains(change, body)),
  );

  app.post(
    '/v1/hints',
    {
      config: ADMIN_OR_PARTNER,
      schema: {
        tags,
        summary: 'Report the verdict of a claimed domain',
        body: hintSchema,
        response: { 200: domainRowSchema },
      },
    },
    ({ body }) => acceptHint(context, body),
  );

  app.get(
    '/v1/claims',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'List claimed domains',
        querystring: searchQuery,
        response: { 200: pageOf(claimSchema) },
      },
    },
    ({ query }) => listClaims(db, clock.now(), query),
  );
}

const SIGNALLED_RECHECKS_A_DAY = 3;

export async function submitDomains({ db, clock }: SamplerContext, domains: string[]): Promise<Submitted> {
  const fresh = new Set(domains);
  const judged = await verdictsOf(db, [...fresh]);
  for (const { domain } of judged) fresh.delete(domain);
  if (fresh.size === 0) return { queued_count: 0, judged };
  return { queued_count: await inChange(db, clock.now(), (change) => queueNewDomains(change, [...fresh])), judged };
}

/** A signal past the day's allowance is not dropped: its task waits. */
function requestRechecks({ db, clock }: SamplerContext, given: string[], signal: string): Promise<RecheckAccepted> {
  const domains = [...new Set(given)];
  return inChange(db, clock.now(), async (change) => {
    const waitUntil = await signalsUsedUp(change.tx, change.now, domains, SIGNALLED_RECHECKS_A_DAY);
    const runAt = domains.map((domain) => waitUntil.get(domain) ?? change.now);
    const queued = await queueSignals(change, signal, domains, runAt);
    return {
      queued_count: queued.length,
      merged_count: domains.length - queued.length,
      deferred_count: queued.filter((domain) => waitUntil.has(domain)).length,
    };
  });
}
