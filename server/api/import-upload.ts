import multipart, { type MultipartFile } from '@fastify/multipart';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Upload } from '../../catalog/imports/validate-import.ts';
import { importUploadSchema, MAX_IMPORT_BYTES } from '../../core/contracts/imports.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { toStorableText } from '../../core/text.ts';
import type { Api } from './context.ts';

const MAX_FILE_NAME = 255;

export function acceptUploads(api: Api): void {
  api.register(multipart, { limits: { fileSize: MAX_IMPORT_BYTES, parts: 20, fieldSize: 4096 } });
}

/** Documents the form. `readUpload` checks it, as it streams in. */
export const uploadBody = {
  consumes: ['multipart/form-data'],
  body: z.unknown().meta({
    type: 'object',
    required: ['file'],
    properties: { file: { type: 'string', format: 'binary' }, ...z.toJSONSchema(importUploadSchema).properties },
  }),
};

const invalid = (field: string, reason: string) =>
  new AppError('invalid', 'INVALID_REQUEST', `${field}: ${reason}`, [{ field, reason }]);

const tooLarge = () => new AppError('too_large', 'FILE_TOO_LARGE', 'A file holds at most 50 MB. Split it.');

export async function readUpload(request: FastifyRequest): Promise<Upload> {
  if (!request.isMultipart()) {
    throw new AppError('unsupported', 'UNSUPPORTED_MEDIA_TYPE', 'Send multipart/form-data with the list as `file`.');
  }
  const { file, fields } = await readParts(request).catch((error: unknown) => {
    if (error instanceof AppError) throw error;
    if (error instanceof request.server.multipartErrors.RequestFileTooLargeError) throw tooLarge();
    throw invalid('body', `Not a readable form: ${messageOf(error)}`);
  });
  if (!file) throw invalid('file', 'Required, as a file with a name');
  const parsed = importUploadSchema.safeParse(Object.fromEntries(fields));
  if (parsed.success) return { ...file, ...parsed.data };
  const [issue] = parsed.error.issues;
  throw invalid(String(issue?.path[0]), issue?.message ?? 'Invalid');
}

async function readParts(request: FastifyRequest) {
  const fields = new Map<string, unknown>();
  let file: Pick<Upload, 'file_name' | 'bytes'> | undefined;
  for await (const part of request.parts()) {
    if (part.type === 'field') {
      // A browser sends an optional input that was left empty.
      if (part.value !== '') fields.set(part.fieldname, part.value);
    } else if (file || part.fieldname !== 'file') {
      throw invalid('file', 'Send one file, in the field of this name');
    } else {
      const name = (part.filename as string | undefined) ?? '';
      file = { file_name: toStorableText(name.slice(0, MAX_FILE_NAME)), bytes: await bytesOf(part) };
    }
  }
  return { file, fields };
}

/** Left alone, the library would object to a file's size only once all of it had arrived. */
const bytesOf = (part: MultipartFile): Promise<Buffer> =>
  new Promise((resolve, reject) => {
    part.file.once('limit', () => reject(tooLarge()));
    part.toBuffer().then(resolve, reject);
  });
