import { sqlRequestSchema, sqlResultSchema } from '../../core/contracts/sql.ts';
import { runAnalystQuery } from '../../warehouse/analyst/run-query.ts';
import type { Api, ApiContext } from '../context.ts';

export function sqlRoutes(api: Api, { clickhouse }: ApiContext): void {
  api.post(
    '/sql',
    {
      config: { access: 'sql' },
      schema: {
        tags: ['SQL'],
        summary: 'Run one read-only SELECT',
        body: sqlRequestSchema,
        response: { 200: sqlResultSchema },
      },
    },
    ({ body }) => runAnalystQuery(clickhouse, body.query),
  );
}
