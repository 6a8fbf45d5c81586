import { businessDayOf } from '../../core/calendar.ts';
import { sqlExportSchema } from '../../core/contracts/sql-export.ts';
import { resultNameOf } from '../../core/result-name.ts';
import { beginAudit } from '../../warehouse/analyst/audit-query.ts';
import { exportAnalystQuery } from '../../warehouse/analyst/export-query.ts';
import { ANALYST_VIEWS } from '../../warehouse/analyst/schema.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { ARROW_TYPE } from '../api/download.ts';
import { requireRoomForExport, sendExport, STREAMED_TYPES } from '../api/streamed-export.ts';

const MEDIA_TYPES = { ...STREAMED_TYPES, arrow: ARROW_TYPE };

export function sqlExportRoutes(api: Api, context: ApiContext): void {
  api.post(
    '/sql::export',
    {
      config: { access: 'sql' },
      schema: {
        tags: ['SQL'],
        summary: 'Download all rows of one read-only SELECT, as Parquet, Arrow, CSV or NDJSON',
        description: 'If it fails midway, the connection is broken off, and the audit log says why.',
        body: sqlExportSchema,
        produces: Object.values(MEDIA_TYPES),
      },
    },
    async ({ actor, body }, reply) => {
      try {
        requireRoomForExport(reply);
      } catch (error) {
        await beginAudit(context, actor, body, 'sql.export').failed(error);
        throw error;
      }
      const name = resultNameOf({ query: body.query, views: ANALYST_VIEWS, day: businessDayOf(context.clock.now()) });
      return sendExport(reply, async (signal) => ({
        name: `${name}.${body.format === 'arrow' ? 'arrows' : body.format}`,
        mediaType: MEDIA_TYPES[body.format],
        content: exportAnalystQuery(context, actor, body, signal),
      }));
    },
  );
}
