import { createHash } from 'node:crypto';
import { getDomain } from 'tldts';
import { groupBy } from '../../core/group-by.ts';
import type { LabelledDomain } from './labels.ts';

const FITTING_SHARE = 0.6;

const siteOf = ({ domain }: LabelledDomain) => getDomain(domain, { allowPrivateDomains: true }) ?? domain;
const stratumOf = ({ language, label, labelled_by }: LabelledDomain) => `${language} ${label} ${labelled_by}`;

/**
 * Divides each language, label and kind of labeller in the same proportion, whatever the order of the rows.
 * Hosts of one registrable domain often share a build, so they stay together, across languages too.
 */
export function splitDomains<Domain extends LabelledDomain>(
  domains: readonly Domain[],
  seed: number,
): { fitting: Domain[]; heldOut: Domain[] } {
  const sites = [...groupBy(domains, siteOf)]
    .map(([site, hosts]) => ({ hosts, tieBreak: createHash('sha256').update(`${seed} ${site}`).digest('hex') }))
    // Large sites go first, so that the small ones can even out the shares.
    .sort((one, other) => other.hosts.length - one.hosts.length || (one.tieBreak < other.tieBreak ? -1 : 1));

  const [fitting, heldOut]: [Domain[], Domain[]] = [[], []];
  const owedToFitting = new Map<string, number>();
  for (const { hosts } of sites) {
    const strata = [...groupBy(hosts, stratumOf)]
      .sort(([one], [other]) => (one < other ? -1 : 1))
      .map(([stratum, { length }]) => ({
        stratum,
        length,
        owed: (owedToFitting.get(stratum) ?? 0) + length * FITTING_SHARE,
      }));
    const isFitting = strata.reduce((pull, { length, owed }) => pull + length * (owed - length / 2), 0) >= 0;
    for (const { stratum, length, owed } of strata) owedToFitting.set(stratum, isFitting ? owed - length : owed);
    (isFitting ? fitting : heldOut).push(...hosts);
  }
  return { fitting, heldOut };
}
