import { z } from 'zod';
import { PACKAGE_STATUSES } from '../vocabulary.ts';
import { count, time, userText } from './common.ts';
import { packageFiguresSchema } from './figures.ts';

export const newPackageSchema = z.object({
  name: userText.trim().min(1).max(200),
  owner: userText.trim().min(1).max(200),
  description: userText.trim().min(1).max(5000),
});
export type NewPackage = z.infer<typeof newPackageSchema>;

export const packageSchema = z.object({
  package_id: z.string(),
  name: z.string(),
  owner: z.string(),
  description: z.string(),
  status: z.enum(PACKAGE_STATUSES),
  is_sample: z.boolean(),
  version_id: z.string().nullable().describe('The published version; null until the first is published'),
  version_number: z.int().nullable(),
  has_draft: z.boolean(),
  query_count: count,
  account_count: count,
  categories: z.array(z.string()).describe("The sources' level-1 categories"),
  created_at: time,
  updated_at: time,
});
export type Package = z.infer<typeof packageSchema>;

export const packageWithFiguresSchema = packageSchema.extend(packageFiguresSchema.shape);
export type PackageWithFigures = z.infer<typeof packageWithFiguresSchema>;

export const confirmationSchema = z.object({
  confirm: z.literal(true, { error: 'Send "confirm": true to go ahead' }),
});
