import { MINUTE, SECOND, type Clock } from '../../core/clock.ts';
import type { Actor } from '../../core/roles.ts';
import { inTime } from '../../infra/http/bounded-check.ts';
import { hashSecret } from '../../infra/http/secrets.ts';

const LOOKUP_LIMIT_MS = 2 * SECOND;
const FORGOTTEN_WHEN_IDLE_MS = 10 * MINUTE;

type Lookup = (token: string) => Promise<Actor | undefined>;

/** While the lookup fails, a token that was good before and has been in use ever since still counts. */
export function rememberTokens(lookUp: Lookup, clock: Clock): Lookup {
  const remembered = new Map<string, { actor: Actor; usedAt: number }>();
  return async (token) => {
    const now = clock.now().getTime();
    for (const [key, { usedAt }] of remembered) if (now - usedAt > FORGOTTEN_WHEN_IDLE_MS) remembered.delete(key);
    const key = hashSecret(token);
    const known = remembered.get(key);
    const actor = await (known ? inTime(lookUp(token), LOOKUP_LIMIT_MS).catch(() => known.actor) : lookUp(token));
    if (actor) remembered.set(key, { actor, usedAt: now });
    else remembered.delete(key);
    return actor;
  };
}
