import { z } from 'zod';
import { count, time, userText } from './common.ts';

export const jobFailureSchema = z.object({
  message: z.string().describe('Of the latest attempt'),
  attempt_count: count.describe('Attempts that failed in a row'),
  failing_since: time,
});
export type JobFailure = z.infer<typeof jobFailureSchema>;

export const rebuildSchema = z.object({
  phase: z.enum(['clearing', 'refilling', 'comparing']),
  actor: z.string(),
  started_at: time,
  done_runs: count,
  total_runs: count,
  failure: jobFailureSchema.nullable().describe('Null unless its latest step failed. The step is retried by itself'),
});
export type Rebuild = z.infer<typeof rebuildSchema>;

export const rebuildStatusSchema = z.object({
  rebuild: rebuildSchema.nullable().describe('Null when none is under way'),
});
export type RebuildStatus = z.infer<typeof rebuildStatusSchema>;

const moment = z.int().min(0).max(Date.UTC(2149, 0)).describe('In milliseconds since 1970');
const videoKey = userText.max(1000).describe('Empty for an open end');

/** A part of the warehouse that can be verified alone, from `from` up to but not including `to`. */
export const pieceSchema = z.discriminatedUnion('part', [
  z.object({ part: z.enum(['runs', 'days']), from: moment, to: moment }),
  z.object({ part: z.literal('videos'), from: videoKey, to: videoKey }),
  z.object({ part: z.literal('totals') }),
]);
export type Piece = z.infer<typeof pieceSchema>;

export const verificationPlanSchema = z.object({ pieces: z.array(pieceSchema) });
export type VerificationPlan = z.infer<typeof verificationPlanSchema>;

export const MAX_DIFFERENCES_SHOWN = 20;

const differenceSchema = z.object({
  subject: z.string().describe('The run, video, day, source or package that differs'),
  figure: z.string(),
  expected: z.string().nullable().describe('Null when there should be no such row'),
  actual: z.string().nullable().describe('Null when the row is missing'),
});
export type Difference = z.infer<typeof differenceSchema>;

export const verificationSchema = z.object({
  is_consistent: z.boolean(),
  checks: z.array(
    z.object({
      name: z.string(),
      claim: z.string(),
      differing_subjects: count,
      differences: z.array(differenceSchema).describe(`Of the first ${MAX_DIFFERENCES_SHOWN} subjects`),
    }),
  ),
});
export type Verification = z.infer<typeof verificationSchema>;
