import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { hasZodFastifySchemaValidationErrors } from 'fastify-type-provider-zod';
import type { z } from 'zod';
import { AppError, type ErrorKind } from '../../core/errors.ts';
import { faultOf, type Fault } from '../../core/faults.ts';
import { StoreDownError, type StoreName } from '../outage.ts';

const STATUS_BY_KIND: Record<ErrorKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unsupported: 415,
  rate_limited: 429,
  unavailable: 503,
};

const CODE_BY_STATUS: Record<number, string> = {
  404: 'NOT_FOUND',
  413: 'TOO_LARGE',
  414: 'TOO_LARGE',
  415: 'UNSUPPORTED_MEDIA_TYPE',
};

const RETRY_AFTER_SECONDS = 5;
const OUTAGES: Record<StoreName, { code: string; title: string }> = {
  postgres: { code: 'DATABASE_UNAVAILABLE', title: 'Postgres' },
  log: { code: 'LOG_UNAVAILABLE', title: 'Kafka' },
  clickhouse: { code: 'WAREHOUSE_UNAVAILABLE', title: 'ClickHouse' },
};

// Postgres's SQLSTATE, and ClickHouse's name, which the embedded engine may give only in its message.
const isDiskFull = (error: FastifyError) =>
  error.code === '53100' ||
  ('type' in error && error.type === 'NOT_ENOUGH_SPACE') ||
  /^Code: 243\./.test(error.message);

const fieldAt = (instancePath: string) => instancePath.slice(1).replaceAll('/', '.');

export function refuseUnknownRoute({ method, url }: FastifyRequest): never {
  throw new AppError('not_found', 'NOT_FOUND', `There is no ${method} ${url.split('?')[0]}. See /api/docs.`);
}

interface Failure {
  status: number;
  code: string;
  message: string;
  details: unknown;
  faults: Fault[] | undefined;
}

/** Gives a failure its shape on the wire. */
export type SendFailure = (reply: FastifyReply, failure: Failure, error: Error) => FastifyReply;

const sendAsJson: SendFailure = (reply, { status, ...error }) =>
  reply.status(status).type('application/json').send({ error });

export function answerError(
  error: FastifyError,
  request: FastifyRequest,
  reply: FastifyReply,
  send = sendAsJson,
): FastifyReply {
  function answer(status: number, code: string, message: string, details?: unknown, faults?: Fault[]): FastifyReply {
    if (status === 503 && !reply.hasHeader('retry-after')) reply.header('retry-after', RETRY_AFTER_SECONDS);
    return send(reply, { status, code, message, details, faults }, error);
  }

  if (error instanceof StoreDownError) {
    // The reason names hosts and users, and the caller may not even be signed in.
    request.log.warn({ store: error.store, reason: error.message }, 'A request found a store down');
    const { code, title } = OUTAGES[error.store];
    return answer(503, code, `${title} does not answer. Try again shortly.`, { down: [error.store] });
  }
  if (error instanceof AppError) {
    return answer(STATUS_BY_KIND[error.kind], error.code, error.message, error.details, error.faults);
  }
  if (isDiskFull(error)) {
    request.log.error({ err: error }, 'A request found a disk full');
    return answer(503, 'DISK_FULL', 'The disk of a store is full. Try again once there is room.');
  }
  if (hasZodFastifySchemaValidationErrors(error)) {
    const issues = error.validation.map(({ instancePath, message }) => ({
      field: fieldAt(instancePath) || (error.validationContext ?? 'request'),
      reason: message ?? 'Invalid',
    }));
    // Fastify has taken zod's issues apart.
    const faults = error.validation.map(({ keyword, params, instancePath, message }) => ({
      ...faultOf({ ...params, code: keyword, message } as z.core.$ZodIssue),
      field: fieldAt(instancePath) || undefined,
    }));
    const sentence = issues.map(({ field, reason }) => `${field}: ${reason}`).join('; ');
    return answer(400, 'INVALID_REQUEST', sentence, issues, faults);
  }
  if (error.code === 'FST_ERR_CTP_INVALID_MEDIA_TYPE') {
    const accepted = request.routeOptions.schema?.consumes ?? ['application/json'];
    return answer(415, 'UNSUPPORTED_MEDIA_TYPE', `Content-Type must be ${accepted.join(' or ')}.`);
  }
  const status = error.statusCode ?? 500;
  if (status < 500) return answer(status, CODE_BY_STATUS[status] ?? 'INVALID_REQUEST', error.message);
  request.log.error({ err: error }, 'A request failed');
  const sentence = `Something went wrong. The server's log has it under request ${request.id}.`;
  return answer(500, 'INTERNAL_ERROR', sentence, undefined, [{ code: 'INTERNAL_ERROR', values: { id: request.id } }]);
}
