// The client loads this file, so it may use no library but zod.
import { z } from 'zod';
import { candidateSchema, MAX_CANDIDATES, stepSchema } from '../report/run-report.ts';
import { idText } from './common.ts';

/** Read as a report's candidate is, so that a video is judged on the values that will be recorded. */
export const candidateToJudgeSchema = candidateSchema
  .omit({ candidate_id: true, fetched_at: true, media_ref: true, steps: true })
  .extend({
    is_complete: z.boolean().nullish().describe('True when no more can be found out. The result is then final'),
  });

export const judgeRequestSchema = z.object({
  run_id: idText,
  candidates: z.array(candidateToJudgeSchema).max(MAX_CANDIDATES),
});
export type JudgeRequest = z.infer<typeof judgeRequestSchema>;
export type CandidateToJudge = JudgeRequest['candidates'][number];

export const verdictSchema = z.object({
  url: z.string(),
  result: z.enum(['pass', 'reject', 'needs_details']),
  steps: z.array(stepSchema).describe("The candidate's steps up to its download. Empty with `needs_details`"),
});
export type Verdict = z.infer<typeof verdictSchema>;
