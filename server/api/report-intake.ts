import { Transform, type Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { AppError } from '../../core/errors.ts';
import { MAX_REQUEST_BYTES } from '../../core/report/run-report.ts';
import { isBacklogFull, warehouseBusy } from '../../ingest/backlog.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import type { Api } from './context.ts';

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
export function limitIntake(api: Api, db: Queryable): void {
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
