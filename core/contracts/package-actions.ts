import { z } from 'zod';
import { MAX_PACKAGES_AT_ONCE, PACKAGE_ACTIONS, PACKAGE_STATUSES } from '../vocabulary.ts';
import { idText } from './common.ts';
import {
  completionSchema,
  confirmationSchema,
  draftRevision,
  newPackageSchema,
  packageSchema,
  resumptionSchema,
} from './packages.ts';
import { draftDiffSchema } from './versions.ts';

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).min(1).max(MAX_PACKAGES_AT_ONCE);

export const bulkPreviewRequest = z.strictObject({ action: z.enum(PACKAGE_ACTIONS), package_ids: listOf(idText) });
export type BulkPreviewRequest = z.infer<typeof bulkPreviewRequest>;

export const packageOutcomeSchema = z.object({
  package_id: z.string(),
  refusal: z
    .object({ code: z.string(), message: z.string() })
    .nullable()
    .describe("The error that the package's own route gives; null when the action goes through"),
});
export type PackageOutcome = z.infer<typeof packageOutcomeSchema>;

export const packagePreviewSchema = packageOutcomeSchema.extend({
  name: z.string().nullable().describe('Null when there is no such package'),
  status: z.enum(PACKAGE_STATUSES).nullable(),
  diff: draftDiffSchema.nullable().describe('What publishing changes, with the `draft_revision` to send'),
  completion: completionSchema,
});
export type PackagePreview = z.infer<typeof packagePreviewSchema>;

const chosen = z.object({ package_id: idText });

export const bulkActionRequest = z.discriminatedUnion('action', [
  confirmationSchema.extend({
    action: z.literal('publish'),
    packages: listOf(chosen.extend({ draft_revision: draftRevision.unwrap() })),
  }),
  confirmationSchema.extend({ action: z.literal('pause'), packages: listOf(chosen) }),
  resumptionSchema.extend({ action: z.literal('resume'), packages: listOf(chosen) }),
]);
export type BulkActionRequest = z.infer<typeof bulkActionRequest>;

export const namesakeQuery = newPackageSchema.pick({ name: true });

export const namesakeSchema = packageSchema.pick({ package_id: true, name: true, owner: true, status: true });
export type Namesake = z.infer<typeof namesakeSchema>;

export const cloneRequest = z.strictObject({
  name: newPackageSchema.shape.name,
  with_sources: z.boolean().default(false).describe('Copy the Queries and accounts too'),
});
export type CloneRequest = z.infer<typeof cloneRequest>;
