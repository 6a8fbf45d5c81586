import { hash } from 'node:crypto';
import { Transform, type Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import {
  backfillPreviewSchema,
  backfillQuery,
  backfillReceiptSchema,
  previewReceiptSchema,
} from '../../core/contracts/backfills.ts';
import { count } from '../../core/contracts/common.ts';
import { AppError } from '../../core/errors.ts';
import type { Delivery } from '../../core/report/delivery.ts';
import { MAX_REQUEST_BYTES, runReportSchema } from '../../core/report/run-report.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { acceptReports, splitLines, type ReportLine } from '../../ingest/accept-reports.ts';
import { loadBackfill } from '../../ingest/backfills/batches.ts';
import { dryRunBackfill } from '../../ingest/backfills/dry-run.ts';
import { isBacklogFull, warehouseBusy } from '../../ingest/backlog.ts';
import { readLineRules } from '../../ingest/legacy/completion.ts';
import type { Api, ApiContext } from '../api/context.ts';

/** A request's lines, with the bytes that they came in. */
type ReportBody = Iterable<ReportLine> & { bytes?: Buffer };

/** Makes this scope's routes receive their body as lines, unparsed, so that an error can name its line. */
function readBodiesAsReportLines(api: Api): void {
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
const reportLinesBody = {
  consumes: ['application/json', 'application/x-ndjson'],
  body: z
    .unknown()
    .meta(reportJsonSchema)
    .transform((lines) => (lines ?? []) as ReportBody),
};

const MEGABYTE = 1024 * 1024;
const MAX_BYTES_IN_FLIGHT = 2 * MAX_REQUEST_BYTES;
// So that two slow uploads do not keep every crawler out.
const SMALL_REQUESTS = { bytes: MEGABYTE, extraRoom: 32 * MEGABYTE };
// Measuring the backlog costs more than a small request does, so it is done again only after this much.
const BETWEEN_MEASURES = { bytes: MEGABYTE, leastPerRequest: 16 * 1024 };
const RETRY_AFTER_SECONDS = 1;

const intakeBusy = () =>
  new AppError('rate_limited', 'INTAKE_BUSY', 'The server is receiving too many reports at once. Try again.');

/**
 * For a body of unknown length. Once there is no room, the rest is read and dropped: an error now would close the
 * connection, and a client that is still sending would never see the 429.
 */
function meter(take: (bytes: number) => boolean): Transform {
  let dropped = 0;
  return new Transform({
    transform(chunk: Buffer, _, done) {
      if (dropped === 0 && take(chunk.length)) return done(null, chunk);
      dropped += chunk.length;
      done(dropped > MAX_REQUEST_BYTES ? intakeBusy() : null);
    },
    flush: (done) => done(dropped > 0 ? intakeBusy() : null),
  });
}

/** Makes this scope's routes answer 429 before they read a body that there is no room for. */
function limitIntake(api: Api, db: Queryable): void {
  let bytesInFlight = 0;
  let bytesUntilMeasure = 0;
  let measuring: Promise<boolean> | undefined;

  async function requireShortBacklog(): Promise<void> {
    if (bytesUntilMeasure > 0) return;
    if (await (measuring ??= isBacklogFull(db).finally(() => (measuring = undefined)))) throw warehouseBusy();
    bytesUntilMeasure = BETWEEN_MEASURES.bytes;
  }

  /** Holds room for a request until it is answered or given up. The function says whether it may have more bytes. */
  function roomFor(reply: FastifyReply): (bytes: number) => boolean {
    let held = 0;
    reply.raw.once('close', () => (bytesInFlight -= held));
    return (bytes) => {
      const room = MAX_BYTES_IN_FLIGHT + (held + bytes <= SMALL_REQUESTS.bytes ? SMALL_REQUESTS.extraRoom : 0);
      if (reply.raw.destroyed || bytesInFlight + bytes > room) return false;
      held += bytes;
      bytesInFlight += bytes;
      bytesUntilMeasure -= Math.max(bytes, BETWEEN_MEASURES.leastPerRequest);
      return true;
    };
  }

  async function admit(request: FastifyRequest, reply: FastifyReply, body: Readable): Promise<Readable> {
    const declared = Number(request.headers['content-length']);
    // The parser refuses it as too large, which no later try would change.
    if (declared > MAX_REQUEST_BYTES) return body;
    await requireShortBacklog();
    const take = roomFor(reply);
    if (Number.isNaN(declared)) {
      const metered = meter(take);
      return body.on('error', (error) => metered.destroy(error)).pipe(metered);
    }
    if (!take(declared)) throw intakeBusy();
    return body;
  }

  api.addHook('preParsing', admit);
  api.addHook('onSend', async (_, reply) => {
    if (reply.statusCode === 429) reply.header('retry-after', RETRY_AFTER_SECONDS);
  });
}

export function reportRoutes(api: Api, context: ApiContext): void {
  const { db, log, clock } = context;
  readBodiesAsReportLines(api);
  limitIntake(api, db);

  api.post(
    '/backfills',
    {
      // A loader tries again after a 429 or a 503, but a 409 would end its load.
      config: { access: 'engineer', isPatient: true },
      schema: {
        tags: ['Backfills'],
        summary: 'Load run reports of any past date, or see what loading them would change',
        description: 'Answers once the reports are in the log. If one is malformed, none of this request is accepted.',
        querystring: backfillQuery,
        ...reportLinesBody,
        response: { 200: z.union([backfillPreviewSchema, previewReceiptSchema]), 202: backfillReceiptSchema },
      },
    },
    async ({ query: asked, body, actor }, reply) => {
      const file = asked.partial || asked.batch_id || asked.preview_id ? undefined : body.bytes;
      const query = { ...asked, file_sha256: asked.file_sha256 ?? (file && hash('sha256', file)) };
      return query.dry_run
        ? reply.status(200).send(await dryRunBackfill(context, actor.name, query, body))
        : reply.status(202).send(await loadBackfill(context, actor.name, query, body));
    },
  );

  api.post(
    '/worker/reports',
    {
      config: { access: 'crawl' },
      schema: {
        tags: ['Workers'],
        summary: 'Report one run as JSON, or many as NDJSON',
        description:
          'Answers once the reports are in the log. If one is malformed, none is accepted. After a 429, wait for `Retry-After` seconds and send them again.',
        ...reportLinesBody,
        response: { 202: z.object({ accepted: count }) },
      },
    },
    async ({ body, actor }, reply) => {
      const delivery: Delivery = {
        origin: 'live',
        actor: actor.name,
        reason: null,
        batch_id: null,
        received_at: clock.now(),
      };
      const accepted = await acceptReports(log, body, delivery, await readLineRules(db));
      return reply.status(202).send({ accepted });
    },
  );
}
