import { z } from 'zod';
import { time } from '../../core/contracts/common.ts';
import { synchronize } from '../../ingest/synchronize.ts';
import type { Api, ApiContext } from '../context.ts';

export function systemRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/system/sync',
    {
      config: { access: 'read' },
      schema: {
        tags: ['System'],
        summary: 'Wait until every report accepted so far shows in schedules and figures',
        response: { 200: z.object({ synced_at: time }) },
      },
    },
    () => synchronize(context),
  );
}
