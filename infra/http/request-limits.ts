import type { FastifyError, FastifyRequest, FastifySchemaCompiler } from 'fastify';
import { validatorCompiler } from 'fastify-type-provider-zod';
import { maxHeaderSize, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { z } from 'zod';
import { MINUTE } from '../../core/clock.ts';
import { AppError } from '../../core/errors.ts';

export const REQUEST_TIME_LIMIT_MS = 5 * MINUTE;
const MAX_JSON_VALUES = 100_000;
const MAX_NAMED_FAULTS = 100;

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');

/** Counted before parsing: a value of two bytes can take a thousand in memory, once it has a complaint attached. */
export function findExcessOfValues(json: string): AppError | undefined {
  let values = 0;
  let isInString = false;
  for (let index = 0; index < json.length && values <= MAX_JSON_VALUES; index++) {
    const code = json.charCodeAt(index);
    if (code === BACKSLASH) index++;
    else if (code === QUOTE) isInString = !isInString;
    else if (!isInString && (code === COMMA || code === BRACKET || code === BRACE)) values++;
  }
  if (values <= MAX_JSON_VALUES) return undefined;
  return new AppError('too_large', 'TOO_LARGE', `A JSON body holds at most ${MAX_JSON_VALUES} values.`);
}

/** Names only the first faults, so that a refusal stays smaller than its request. */
export const briefValidatorCompiler: FastifySchemaCompiler<z.ZodType> = (route) => {
  const validate = validatorCompiler(route);
  return (data) => {
    const result = validate(data);
    const faults = typeof result === 'object' && 'error' in result && result.error;
    return Array.isArray(faults) ? { error: faults.slice(0, MAX_NAMED_FAULTS) } : result;
  };
};

/** Fastify says only that a body is too large. */
export function namingBodyLimit(error: FastifyError, { routeOptions, server }: FastifyRequest): FastifyError {
  if (error.code !== 'FST_ERR_CTP_BODY_TOO_LARGE') return error;
  // A route with a parser of its own may have set the limit there, where it cannot be read.
  if (routeOptions.schema?.consumes && routeOptions.bodyLimit === server.initialConfig.bodyLimit) return error;
  return Object.assign(error, {
    message: `This request's body holds at most ${routeOptions.bodyLimit / 1024 ** 2} MB.`,
  });
}

const REFUSALS: Record<string, [status: number, code: string, message: string]> = {
  HPE_HEADER_OVERFLOW: [431, 'TOO_LARGE', `A request's URL and headers hold at most ${maxHeaderSize / 1024} KB.`],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'TIMEOUT', `A request has ${REQUEST_TIME_LIMIT_MS / MINUTE} minutes to arrive.`],
};

/** Answers, in the API's one shape, what Node refuses before there is a request. */
export function refuseConnection(error: { code: string }, socket: Socket): void {
  const [status, code, message] = REFUSALS[error.code] ?? [400, 'INVALID_REQUEST', 'This is not an HTTP request.'];
  const body = JSON.stringify({ error: { code, message } });
  const headers = `Connection: close\r\nContent-Type: application/json\r\nContent-Length: ${body.length}`;
  if (socket.writable) socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n\r\n${body}`);
  socket.destroy();
}
