import { z } from 'zod';
import { refusedAs } from '../faults.ts';
import { ROLES } from '../roles.ts';
import { normalized } from '../text.ts';
import { idText, notBlank, pageQuery, time, userText } from './common.ts';

export const MIN_PASSWORD_LENGTH = 8;
export const MAX_PASSWORD_LENGTH = 256;
export const MAX_NAME_LENGTH = 100;

const role = z.enum(ROLES);
// Signing in takes any name that may be stored.
const storedName = userText
  .trim()
  .overwrite((text) => normalized(text, 'NFC'))
  .min(1)
  .max(MAX_NAME_LENGTH)
  .refine((text) => !/\p{Control}/u.test(text), refusedAs('CONTROL_CHARACTER', 'Contains a control character'));
export const shortName = storedName.check(notBlank);
const password = userText.max(MAX_PASSWORD_LENGTH);
export const newPassword = password.min(MIN_PASSWORD_LENGTH);

export const signInRequest = z.object({ username: storedName, password });
export type SignInRequest = z.infer<typeof signInRequest>;

export const setupRequest = z.object({
  token: userText.max(256),
  username: shortName,
  password: newPassword,
});
export type SetupRequest = z.infer<typeof setupRequest>;

export const setupStatusSchema = z.object({ needed: z.boolean() });
export type SetupStatus = z.infer<typeof setupStatusSchema>;

export const companySignInSchema = z.object({
  start_url: z.string().nullable().describe('Where a browser starts. Null when company sign-in is off'),
  label: z.string().nullable().describe('What to call the provider'),
});

/** Why a company sign-in led back to the sign-in page. */
export type CompanyRefusalCode =
  'PROVIDER_DOWN' | 'DATABASE_DOWN' | 'EXPIRED' | 'DENIED' | 'FAILED' | 'NO_ROLE' | 'DISABLED';

const tokensValidUntil = time.describe(
  'For a company user: when their personal tokens stop, unless they sign in again',
);

export const callerSchema = z.object({
  name: z.string(),
  role,
  user_id: z.string().nullable(),
  tokens_valid_until: tokensValidUntil.optional(),
});
export type Caller = z.infer<typeof callerSchema>;

export const tokenRequest = z.object({ name: shortName, role });
export type TokenRequest = z.infer<typeof tokenRequest>;

export const personalTokenRequest = z.strictObject({ name: shortName });

export const issuedTokenSchema = z.object({
  token_id: z.string(),
  name: z.string(),
  role,
  created_at: time,
  token: z.string().describe('Shown this once'),
});
export type IssuedToken = z.infer<typeof issuedTokenSchema>;

export const tokenParams = z.object({ token_id: idText });

export const tokensQuery = pageQuery.extend({ status: z.enum(['active', 'revoked']).optional() });
export type TokensQuery = z.infer<typeof tokensQuery>;

export const tokenSchema = issuedTokenSchema.omit({ token: true }).extend({
  user_id: z.string().nullable().describe('The user whom a personal token acts as. Its `role` is theirs now'),
  created_by: z.string(),
  last_used_at: time.nullable().describe('To the minute'),
  revoked_at: time.nullable(),
});
export type Token = z.infer<typeof tokenSchema>;

export const userParams = z.object({ user_id: idText });

export const usersQuery = pageQuery.extend({ keyword: userText.trim().max(MAX_NAME_LENGTH).optional() });
export type UsersQuery = z.infer<typeof usersQuery>;

export const userRequest = z.object({
  username: shortName,
  password: newPassword,
  role,
  is_disabled: z.boolean().optional(),
});
export type UserRequest = z.infer<typeof userRequest>;

export const userChange = z.strictObject({ role: role.optional(), is_disabled: z.boolean().optional() });
export type UserChange = z.infer<typeof userChange>;

export const passwordReset = z.object({ password: newPassword });

export const passwordChange = z.object({ current_password: password, new_password: newPassword });
export type PasswordChange = z.infer<typeof passwordChange>;

export const userNameSchema = z.object({ user_id: z.string(), username: z.string() });
export type UserName = z.infer<typeof userNameSchema>;

export const userSchema = userNameSchema.extend({
  role,
  is_disabled: z.boolean(),
  created_at: time,
  last_sign_in_at: time.nullable(),
  oidc_issuer: z.string().nullable().describe('The provider through which they sign in. Null for one with a password'),
  oidc_subject: z.string().nullable().describe('Their id at that provider'),
  tokens_valid_until: tokensValidUntil.nullable(),
});
export type User = z.infer<typeof userSchema>;
