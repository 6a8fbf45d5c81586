import { z } from 'zod';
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
  batch_id: z.string().nullable(),
  file_sha256: z.string().nullable(),
  row_number: z.int().nullable(),
  idempotency_key: z.string().nullable(),
  before_value: z.unknown(),
  after_value: z.unknown(),
  created_at: time,
});
export type AuditRecord = z.infer<typeof auditRecordSchema>;
