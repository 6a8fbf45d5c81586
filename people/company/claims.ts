import { z } from 'zod';
import { MAX_NAME_LENGTH, shortName } from '../../core/contracts/people.ts';
import type { Role } from '../../core/roles.ts';
import type { CompanySettings } from './settings.ts';

export type Claims = Record<string, unknown>;

const nestedClaims = z.record(z.string(), z.unknown());
// Leaves room for the number that tells two users of one name apart.
const usableName = shortName.max(MAX_NAME_LENGTH - 10);

/** A claim's own name may hold dots, as a URL does. Otherwise they lead into objects, as in `realm_access.roles`. */
export function claimAt(claims: Claims, name: string): unknown {
  if (Object.hasOwn(claims, name)) return claims[name];
  return name.split('.').reduce<unknown>((outer, key) => nestedClaims.safeParse(outer).data?.[key], claims);
}

export function roleOf(claims: Claims, { rolesClaim, roles }: CompanySettings): Role | undefined {
  const held = [claimAt(claims, rolesClaim)].flat();
  return roles.find(({ value }) => held.includes(value))?.role;
}

export function nameOf(claims: Claims, { nameClaim }: CompanySettings): string | undefined {
  return [nameClaim, 'email', 'name'].map((claim) => usableName.safeParse(claimAt(claims, claim)).data).find(Boolean);
}
