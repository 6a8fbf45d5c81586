import type { FastifyRequest } from 'fastify';

/** Of a name that is given twice, the last value counts. */
export const urlFieldsOf = ({ url }: FastifyRequest): Map<string, string> =>
  new Map(new URLSearchParams(/\?.*/s.exec(url)?.[0]));
