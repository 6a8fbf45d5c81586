import { promisify } from 'node:util';
import { deflateRaw, inflateRawSync } from 'node:zlib';

const deflate = promisify(deflateRaw);

/** With room for the whole result, another core compresses it while this one goes on. */
export const packJson = (value: unknown): Promise<Buffer> =>
  deflate(JSON.stringify(value), { level: 1, chunkSize: 256 * 1024 });

export const unpackJson = (base64: string): unknown =>
  JSON.parse(inflateRawSync(Buffer.from(base64, 'base64')).toString());
