import { packageParams } from '../../core/contracts/common.ts';
import { whatIfQuery, whatIfSchema } from '../../core/contracts/what-if.ts';
import { tryThresholds } from '../../budget/what-if/try-thresholds.ts';
import type { Api, ApiContext } from '../api/context.ts';

export function whatIfRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/strategy-packages/:package_id/what-if',
    {
      config: { access: 'read' },
      schema: {
        tags: ['Budget'],
        summary: "A package's recorded runs, replayed under other yield thresholds",
        params: packageParams,
        querystring: whatIfQuery,
        response: { 200: whatIfSchema },
      },
    },
    ({ params, query }) => tryThresholds(context, params.package_id, query),
  );
}
