import type { RecheckAccepted, Submitted } from './contracts/sampler.ts';
import type { SamplerContext } from './context.ts';
import { signalsUsedUp } from './tables/history.ts';
import { verdictsOf } from './tables/rules.ts';
import { inChange } from './tables/tally.ts';
import { queueNewDomains, queueSignals } from './tables/tasks.ts';

const SIGNALLED_RECHECKS_A_DAY = 3;

export async function submitDomains({ db, clock }: SamplerContext, domains: string[]): Promise<Submitted> {
  const fresh = new Set(domains);
  const judged = await verdictsOf(db, [...fresh]);
  for (const { domain } of judged) fresh.delete(domain);
  if (fresh.size === 0) return { queued_count: 0, judged };
  return { queued_count: await inChange(db, clock.now(), (change) => queueNewDomains(change, [...fresh])), judged };
}

/** A signal past the day's allowance is not dropped: its task waits. */
export function requestRechecks(
  { db, clock }: SamplerContext,
  given: string[],
  signal: string,
): Promise<RecheckAccepted> {
  const domains = [...new Set(given)];
  return inChange(db, clock.now(), async (change) => {
    const waitUntil = await signalsUsedUp(change.tx, change.now, domains, SIGNALLED_RECHECKS_A_DAY);
    const runAt = domains.map((domain) => waitUntil.get(domain) ?? change.now);
    const queued = await queueSignals(change, signal, domains, runAt);
    return {
      queued_count: queued.length,
      merged_count: domains.length - queued.length,
      deferred_count: queued.filter((domain) => waitUntil.has(domain)).length,
    };
  });
}
