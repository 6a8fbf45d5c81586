import { pageOf } from '../../core/contracts/common.ts';
import { assetCheckRequestSchema, assetCheckSchema } from '../../core/contracts/trace.ts';
import { MAX_REPORT_BYTES } from '../../core/report/run-report.ts';
import { checkAssets } from '../../warehouse/read/drill/check-assets.ts';
import type { Api, ApiContext } from '../api/context.ts';

export function assetRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/worker/assets::check',
    {
      config: { access: 'crawl' },
      bodyLimit: MAX_REPORT_BYTES,
      schema: {
        tags: ['Workers'],
        summary: 'Which of these videos are already stored',
        body: assetCheckRequestSchema,
        response: { 200: pageOf(assetCheckSchema) },
      },
    },
    async ({ body }) => ({ items: await checkAssets(context, body), next_page_token: null }),
  );
}
