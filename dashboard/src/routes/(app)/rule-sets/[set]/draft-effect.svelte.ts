import { untrack } from 'svelte';
import type { PackageIntakeChange, RuleSet, RuleSetPackage, RuleSetPackages } from '$core/contracts/rule-sets';
import { api, load } from '$lib/api/client';
import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';

/** `intake` is missing until it has been estimated, and for a package whose rules stay. */
export type Affected = RuleSetPackage & { intake: PackageIntakeChange | undefined };

export const mayHalve = ({ intake }: Affected): boolean =>
  intake?.warning === 'INTAKE_HALVES' || intake?.warning === 'INTAKE_MAY_HALVE';

export const needsEstimate = (pack: RuleSetPackage): boolean =>
  pack.changed_rule_ids.length > 0 && pack.unfit_rule_ids.length === 0;

/** What publishing a set would do to each package. The list comes at once, and the estimates a few at a time. */
export class DraftEffect {
  readonly plan: Resource<RuleSetPackages>;
  isEstimating = $state(false);
  #intakes = $state.raw<Partial<Record<string, PackageIntakeChange>>>({});
  #attempt = $state(0);

  constructor(read: () => RuleSet) {
    const id = $derived(read().rule_set_id);
    const revision = $derived(read().draft_revision);
    const plan = new Resource(
      () => api.endpoint('/rule-sets/{rule_set_id}/packages', { path: { rule_set_id: id } }),
      DRILL_DOWN,
    );
    this.plan = plan;
    // Someone else has changed the draft.
    $effect(() => {
      if (revision > untrack(() => plan.data?.draft_revision ?? Infinity)) untrack(() => void plan.refresh());
    });

    const toEstimate = $derived(plan.data?.items.some(needsEstimate) && `${plan.data.fingerprint} ${this.#attempt}`);
    $effect(() => {
      this.#intakes = {};
      this.isEstimating = Boolean(toEstimate);
      if (!toEstimate) return;
      const outdated = new AbortController();
      void this.#estimate(id, outdated.signal);
      return () => outdated.abort();
    });
  }

  get packages(): Affected[] {
    return this.plan.data?.items.map((pack) => ({ ...pack, intake: this.#intakes[pack.package_id] })) ?? [];
  }

  estimateAgain(): void {
    this.#attempt++;
  }

  /** After a failure the rest have no estimate, which the page says. */
  async #estimate(rule_set_id: string, signal: AbortSignal): Promise<void> {
    let page_token: string | undefined;
    do {
      const endpoint = api.endpoint('/rule-sets/{rule_set_id}/intake-changes', {
        path: { rule_set_id },
        query: { page_token },
      });
      const page = await load(endpoint, signal).catch(() => undefined);
      if (signal.aborted) return;
      const estimated = Object.fromEntries(page?.items.map((item) => [item.package_id, item]) ?? []);
      this.#intakes = { ...this.#intakes, ...estimated };
      page_token = page?.next_page_token ?? undefined;
    } while (page_token);
    this.isEstimating = false;
  }
}
