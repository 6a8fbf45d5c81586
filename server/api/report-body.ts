import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { MAX_REQUEST_BYTES, runReportSchema } from '../../core/report/run-report.ts';
import { splitLines, type ReportLine } from '../../ingest/report-lines.ts';
import type { Api } from './context.ts';

/** A request's lines, with the bytes that they came in. */
type ReportBody = Iterable<ReportLine> & { bytes?: Buffer };

/** Makes this scope's routes receive their body as lines, unparsed, so that an error can name its line. */
export function readBodiesAsReportLines(api: Api): void {
  const options = { parseAs: 'buffer' } as const;
  api.addHook('onRoute', (route) => void (route.bodyLimit = MAX_REQUEST_BYTES));
  api.removeAllContentTypeParsers();
  api.addContentTypeParser('application/x-ndjson', options, async (_: FastifyRequest, bytes: Buffer) =>
    Object.assign(splitLines(bytes), { bytes }),
  );
  api.addContentTypeParser('application/json', options, async (_: FastifyRequest, bytes: Buffer) => [
    { number: 1, bytes },
  ]);
}

const { $schema, ...reportJsonSchema } = z.toJSONSchema(runReportSchema, { io: 'input' });

/** Documented as a report; checked line by line when it is accepted. */
export const reportLinesBody = {
  consumes: ['application/json', 'application/x-ndjson'],
  body: z
    .unknown()
    .meta(reportJsonSchema)
    .transform((lines) => (lines ?? []) as ReportBody),
};
