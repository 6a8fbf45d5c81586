import { pageOf, pageQuery } from '../../core/contracts/common.ts';
import {
  domainParams,
  domainRowSchema,
  domainRuleSchema,
  domainsQuery,
  overruleSchema,
  ratioEntrySchema,
  recheckAcceptedSchema,
  recheckSchema,
  samplerAuditSchema,
  submitSchema,
  submittedSchema,
} from '../contracts/sampler.ts';
import type { Api } from '../../infra/http/api.ts';
import type { SamplerContext } from '../context.ts';
import { setOverrule } from '../corrections.ts';
import { requestRechecks, submitDomains } from '../intake.ts';
import { auditOf } from '../tables/audit.ts';
import { historyOf } from '../tables/history.ts';
import { findRule, listRules, refuseUnjudged } from '../tables/rules.ts';
import { ADMIN as config } from './access.ts';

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
