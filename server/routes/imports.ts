import multipart, { type MultipartFile } from '@fastify/multipart';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { WORKBOOK } from '../../catalog/imports/batches.ts';
import { commitImport } from '../../catalog/imports/commit-import.ts';
import { changesSheet, errorRowsSheet, templateSheet } from '../../catalog/imports/import-sheets.ts';
import { listImportErrors, listImportRows, listImports } from '../../catalog/imports/results.ts';
import { validateImport, type Upload } from '../../catalog/imports/validate-import.ts';
import { packageParams, pageOf, pageQuery } from '../../core/contracts/common.ts';
import { errorRowsQuery, listQuery } from '../../core/contracts/exports.ts';
import {
  importBatchSchema,
  importCommitSchema,
  importErrorSchema,
  importHistoryQuery,
  importParams,
  importResultSchema,
  importRowSchema,
  importRowsQuery,
  importUploadSchema,
  importValidationSchema,
  MAX_IMPORT_BYTES,
  workbookResultSchema,
  workbookUploadSchema,
  workbookValidationSchema,
} from '../../core/contracts/imports.ts';
import { AppError, messageOf } from '../../core/errors.ts';
import { toStorableText } from '../../core/text.ts';
import { exportSources } from '../../warehouse/read/export-sources.ts';
import type { Api, ApiContext } from '../api/context.ts';
import { sendSheet, SHEET_TYPES } from '../api/download.ts';
import { SOURCE_KINDS } from './sources.ts';

const MAX_FILE_NAME = 255;

type UploadSchema = typeof importUploadSchema | typeof workbookUploadSchema;

/** Documents the form. `readUpload` checks it, as it streams in. */
const uploadBody = (schema: UploadSchema) => ({
  consumes: ['multipart/form-data'],
  body: z.unknown().meta({
    type: 'object',
    required: ['file'],
    properties: { file: { type: 'string', format: 'binary' }, ...z.toJSONSchema(schema).properties },
  }),
});

const invalid = (field: string, reason: string) =>
  new AppError('invalid', 'INVALID_REQUEST', `${field}: ${reason}`, [{ field, reason }]);

const tooLarge = () => new AppError('too_large', 'FILE_TOO_LARGE', 'A file holds at most 50 MB. Split it.');

async function readUpload(request: FastifyRequest, schema: UploadSchema): Promise<Upload> {
  if (!request.isMultipart()) {
    throw new AppError('unsupported', 'UNSUPPORTED_MEDIA_TYPE', 'Send multipart/form-data with the list as `file`.');
  }
  const { file, fields } = await readParts(request).catch((error: unknown) => {
    if (error instanceof AppError) throw error;
    if (error instanceof request.server.multipartErrors.RequestFileTooLargeError) throw tooLarge();
    throw invalid('body', `Not a readable form: ${messageOf(error)}`);
  });
  if (!file) throw invalid('file', 'Required, as a file with a name');
  const parsed = schema.safeParse(Object.fromEntries(fields));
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

const tags = ['Imports'];

export function importRoutes(api: Api, context: ApiContext): void {
  api.register(multipart, { limits: { fileSize: MAX_IMPORT_BYTES, parts: 20, fieldSize: 4096 } });

  api.get(
    '/strategy-packages/:package_id/imports',
    {
      config: { access: 'read' },
      schema: {
        tags,
        summary: "List a package's import batches, newest first",
        params: packageParams,
        querystring: importHistoryQuery,
        response: { 200: pageOf(importBatchSchema) },
      },
    },
    ({ params, query }) => listImports(context.db, params.package_id, query),
  );

  api.get(
    '/imports/:batch_id/rows',
    {
      config: { access: 'audit' },
      schema: {
        tags,
        summary: "List a batch's rows with their outcomes, in the file's order",
        params: importParams,
        querystring: importRowsQuery,
        response: { 200: pageOf(importRowSchema) },
      },
    },
    ({ params, query }) => listImportRows(context.db, params.batch_id, query),
  );

  for (const { source_type, collection, many } of SOURCE_KINDS) {
    api.post(
      `/strategy-packages/:package_id/${collection}::validate-import`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Check a file of ${many}`,
          description:
            'Takes .xlsx, .xls or CSV of up to 200,000 rows and 50 MB. The package changes only when the batch is committed.',
          params: packageParams,
          ...uploadBody(importUploadSchema),
          response: { 200: importValidationSchema },
        },
      },
      async (request) =>
        validateImport(
          context,
          request.actor,
          { ...request.params, source_type },
          await readUpload(request, importUploadSchema),
        ),
    );

    api.post(
      `/strategy-packages/:package_id/${collection}::import`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Commit a checked file of ${many}`,
          description:
            'New rows join the draft, and rows with period -1 delete their source at once. A batch with error rows ' +
            'is refused. A repeat gives the first result. Updates join the draft too, except a priority or a period.',
          params: packageParams,
          body: importCommitSchema,
          response: { 200: importResultSchema },
        },
      },
      ({ actor, params, body }) => commitImport(context, actor, { ...params, source_type }, body),
    );
  }

  api.post(
    '/imports::validate',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Check a file of Queries and accounts for many packages',
        description:
          "As a package's import, but the `package` column gives each row's package by name or id, and every sheet " +
          'that holds a list is read. Nothing changes until the batch is committed.',
        ...uploadBody(workbookUploadSchema),
        response: { 200: workbookValidationSchema },
      },
    },
    async (request) =>
      validateImport(context, request.actor, WORKBOOK, await readUpload(request, workbookUploadSchema)),
  );

  api.post(
    '/imports::commit',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Commit a checked file for many packages',
        description: 'Every package takes its rows, or none does. A repeat gives the first result.',
        body: importCommitSchema,
        response: { 200: workbookResultSchema },
      },
    },
    ({ actor, body }) => commitImport(context, actor, WORKBOOK, body),
  );

  api.get(
    '/imports/:batch_id/errors',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "List a batch's errors, in the file's order",
        params: importParams,
        querystring: pageQuery,
        response: { 200: pageOf(importErrorSchema) },
      },
    },
    ({ params, query }) => listImportErrors(context.db, params.batch_id, query),
  );
}

export function exportRoutes(api: Api, context: ApiContext): void {
  const tags = ['Exports'];

  for (const { source_type, collection, many } of SOURCE_KINDS) {
    api.get(
      `/strategy-packages/:package_id/${collection}::export`,
      {
        config: { access: 'export' },
        schema: {
          tags,
          summary: `Download a package's ${many} with their 7-day figures`,
          description:
            'Imported again, rows with period -1 are deleted. With `update_existing`, edited rows update their sources.',
          params: packageParams,
          produces: SHEET_TYPES,
          querystring: listQuery,
        },
      },
      async ({ actor, params, query }, reply) =>
        sendSheet(reply, await exportSources(context, actor, { ...params, source_type }, query.language), query.format),
    );

    api.get(
      `/import-templates/${collection}`,
      {
        config: { access: 'operate' },
        schema: {
          tags,
          summary: `Download an empty list of ${many}`,
          produces: SHEET_TYPES,
          querystring: listQuery,
        },
      },
      ({ query }, reply) => sendSheet(reply, templateSheet(source_type, query.language), query.format),
    );
  }

  api.get(
    '/import-templates/packages',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Download an empty list for many packages',
        produces: SHEET_TYPES,
        querystring: listQuery,
      },
    },
    ({ query }, reply) => sendSheet(reply, templateSheet(null, query.language), query.format),
  );

  api.get(
    '/imports/:batch_id/changes::export',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: 'Download all that a batch adds, updates and deletes, with each changed field before and after',
        params: importParams,
        produces: SHEET_TYPES,
        querystring: listQuery,
      },
    },
    async ({ params, query }, reply) =>
      sendSheet(reply, await changesSheet(context.db, params.batch_id, query.language), query.format),
  );

  api.get(
    '/imports/:batch_id/errors::export',
    {
      config: { access: 'operate' },
      schema: {
        tags,
        summary: "Download a batch's error rows, or its whole list with the errors marked, to fix and upload again",
        params: importParams,
        produces: SHEET_TYPES,
        querystring: errorRowsQuery,
      },
    },
    async ({ params, query }, reply) =>
      sendSheet(reply, await errorRowsSheet(context.db, params.batch_id, query), query.format),
  );
}
