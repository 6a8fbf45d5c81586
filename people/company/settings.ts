import type { Role } from '../../core/roles.ts';

/** Company sign-in, by OpenID Connect. */
export interface CompanySettings {
  issuer: string;
  clientId: string;
  /** None for a public client. */
  clientSecret?: string | undefined;
  /** The origin to which the provider sends browsers back. */
  publicUrl: string;
  scopes: string;
  nameClaim: string;
  rolesClaim: string;
  /** The first entry whose value the claim holds gives the role. */
  roles: { role: Role; value: string }[];
  /** What the sign-in page calls the provider. */
  label?: string | undefined;
  sessionHours: number;
  /** For how long after a sign-in the user's personal tokens work. */
  tokenDays: number;
}
