import { z } from 'zod';
import { idText, time } from '../../../core/contracts/common.ts';
import { verdictSchema } from '../judgement.ts';
import { RULE_REASONS } from './domains.ts';
import { actorName, hostName, note } from './fields.ts';

export const MAX_CLAIM = 1000;

/** POST /v1/claims → 200 `claimedSchema`, with the domains exported longest ago; there may be none. */
export const claimRequestSchema = z.object({
  claimant: actorName,
  limit: z.int().min(1).max(MAX_CLAIM).default(10),
  ttl_seconds: z
    .int()
    .min(1)
    .max(7 * 86_400)
    .default(3600),
});
export type ClaimRequest = z.infer<typeof claimRequestSchema>;
export const claimedSchema = z.object({
  claim_id: z.string().describe('Shown this once. Hints need it'),
  expires_at: time,
  items: z.array(z.object({ domain: z.string(), reason_code: z.enum(RULE_REASONS), exported_at: time })),
});
export type Claimed = z.infer<typeof claimedSchema>;
/** GET /v1/claims?keyword, by domain: those that have not expired */
export const claimSchema = z.object({ domain: z.string(), claimant: z.string(), claimed_at: time, expires_at: time });
export type Claim = z.infer<typeof claimSchema>;

/** POST /v1/hints → 200 `domainRowSchema`; 409 `CLAIM_NOT_HELD` */
export const hintSchema = z.object({
  claim_id: idText,
  domain: hostName,
  verdict: verdictSchema.describe('unknown gives the domain back unresolved'),
  note: note.optional(),
});
export type Hint = z.infer<typeof hintSchema>;
