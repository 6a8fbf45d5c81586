import { z } from 'zod';
import { ROLES } from '../roles.ts';
import { time, userText } from './common.ts';

export const MIN_PASSWORD_LENGTH = 8;
export const MAX_PASSWORD_LENGTH = 256;
export const MAX_NAME_LENGTH = 100;

const role = z.enum(ROLES);
const name = userText
  .trim()
  .normalize()
  .min(1)
  .max(MAX_NAME_LENGTH)
  .refine((text) => !/\p{Control}/u.test(text), { error: 'Contains a control character' });
const password = userText.max(MAX_PASSWORD_LENGTH);

export const signInRequest = z.object({ username: name, password });
export type SignInRequest = z.infer<typeof signInRequest>;

export const setupRequest = z.object({
  token: userText.max(256),
  username: name,
  password: password.min(MIN_PASSWORD_LENGTH),
});
export type SetupRequest = z.infer<typeof setupRequest>;

export const setupStatusSchema = z.object({ needed: z.boolean() });
export type SetupStatus = z.infer<typeof setupStatusSchema>;

export const callerSchema = z.object({ name: z.string(), role, user_id: z.string().nullable() });
export type Caller = z.infer<typeof callerSchema>;

export const tokenRequest = z.object({ name, role });
export type TokenRequest = z.infer<typeof tokenRequest>;

export const issuedTokenSchema = z.object({
  token_id: z.string(),
  name: z.string(),
  role,
  created_at: time,
  token: z.string().describe('Shown this once'),
});
export type IssuedToken = z.infer<typeof issuedTokenSchema>;
