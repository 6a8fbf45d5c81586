import { z } from 'zod';
import { actorName } from './fields.ts';

/** POST /v1/session → 200 `samplerSessionSchema` and a cookie; 401 `INVALID_TOKEN`. */
export const samplerSignInSchema = z.object({
  token: z.string().trim().max(1024),
  name: actorName.describe('For the audit trail'),
});
/** GET /v1/session. DELETE /v1/session → 204. */
export const samplerSessionSchema = z.object({ name: z.string() });
export type SamplerSession = z.infer<typeof samplerSessionSchema>;
