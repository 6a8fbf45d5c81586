import { searchAudit } from '../../people/audit/search-audit.ts';
import { auditQuery, auditRecordSchema } from '../../core/contracts/audit.ts';
import { pageOf } from '../../core/contracts/common.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Audit'];

export function auditRoutes(api: Api, { db }: ApiContext): void {
  api.get(
    '/audit-log',
    {
      config: { access: 'audit' },
      schema: {
        tags,
        summary: 'Search the audit log, newest first',
        querystring: auditQuery,
        response: { 200: pageOf(auditRecordSchema) },
      },
    },
    ({ query }) => searchAudit(db, query),
  );
}
