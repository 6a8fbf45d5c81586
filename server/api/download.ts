import type { Readable } from 'node:stream';
import { create as contentDisposition } from 'content-disposition';
import type { FastifyReply } from 'fastify';
import { writeSpreadsheet, type Sheet } from '../../catalog/spreadsheet.ts';
import type { SpreadsheetFormat } from '../../core/contracts/exports.ts';

const MEDIA_TYPES: Record<SpreadsheetFormat, string> = {
  csv: 'text/csv; charset=utf-8',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

/** For the `produces` of a route that sends a sheet. */
export const SHEET_TYPES = Object.values(MEDIA_TYPES);

export const ARROW_TYPE = 'application/vnd.apache.arrow.stream';

export function sendFile(
  reply: FastifyReply,
  name: string,
  mediaType: string,
  content: Readable | Buffer,
): FastifyReply {
  // The name is a user's text: what a file system would take for a folder or refuse is replaced.
  const safeName = name.replace(/[\\/:*?"<>|\p{Cc}]/gu, '_');
  return reply.type(mediaType).header('content-disposition', contentDisposition(safeName)).send(content);
}

export const sendSheet = (reply: FastifyReply, sheet: Sheet, format: SpreadsheetFormat): FastifyReply =>
  sendFile(reply, `${sheet.name}.${format}`, MEDIA_TYPES[format], writeSpreadsheet(sheet, format));
