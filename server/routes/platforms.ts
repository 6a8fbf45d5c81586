import { pageOf } from '../../core/contracts/common.ts';
import { platformChangeSchema, platformParams, platformSchema } from '../../core/contracts/platforms.ts';
import { changePlatform, listPlatforms } from '../../scheduler/platforms.ts';
import type { Api, ApiContext } from '../api/context.ts';

const tags = ['Schedules'];

export function platformRoutes(api: Api, context: ApiContext): void {
  api.get(
    '/platforms',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "List the platforms with their budget, today's use, freeze and cool-down",
        response: { 200: pageOf(platformSchema) },
      },
    },
    async () => ({ items: await listPlatforms(context), next_page_token: null }),
  );

  api.patch(
    '/platforms/:platform',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "Set a platform's daily budget, freeze its ladder or end its cool-down",
        params: platformParams,
        body: platformChangeSchema,
        response: { 200: platformSchema },
      },
    },
    ({ actor, params, body }) => changePlatform(context, actor, params.platform, body),
  );
}
