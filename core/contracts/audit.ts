import { z } from 'zod';
import { SOURCE_TYPES } from '../vocabulary.ts';
import { listFilters, pageQuery, time, userText } from './common.ts';

const filter = userText.trim().max(256).optional();

export const auditQuery = pageQuery.extend(listFilters.omit({ platform: true }).shape).extend({
  actor: filter,
  action: filter.describe('Such as `package.publish`, or `package` for the whole group'),
  package_id: filter,
  source_id: filter,
  batch_id: filter,
});
export type AuditQuery = z.infer<typeof auditQuery>;

export const auditRecordSchema = z.object({
  audit_id: z.string(),
  action: z.string(),
  actor: z.string(),
  package_id: z.string().nullable(),
  package_name: z.string().nullable(),
  is_sample: z.boolean(),
  is_package_deleted: z.boolean(),
  source_id: z.string().nullable(),
  source_type: z.enum(SOURCE_TYPES).nullable(),
  source_label: z.string().nullable().describe("The Query's text or the account's name"),
  is_source_deleted: z.boolean(),
  batch_id: z.string().nullable(),
  file_sha256: z.string().nullable(),
  row_number: z.int().nullable(),
  idempotency_key: z.string().nullable(),
  before_value: z.unknown(),
  after_value: z.unknown(),
  names: z.record(z.string(), z.string()).describe('By id, the packages, sources and users in those values'),
  created_at: time,
});
export type AuditRecord = z.infer<typeof auditRecordSchema>;
