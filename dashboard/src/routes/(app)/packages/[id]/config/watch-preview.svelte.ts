import type { BusinessRules } from '$core/business-rules/settings';
import type { RulePreview } from '$core/contracts/rule-preview';
import { api } from '$lib/api/client';
import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';

const TYPING_PAUSE_MS = 250;
/** Few enough for the answer to follow the typing. */
const SAMPLE_SIZE = 10_000;

/** Tries the rules whenever typing pauses. While `read` gives null, the last answer stays, as an outdated one. */
export function watchPreview(packageId: () => string, read: () => BusinessRules | null): Resource<RulePreview> {
  const typed = $derived.by(() => {
    const business_rules = read();
    return (
      business_rules &&
      api.postEndpoint('/strategy-packages/{package_id}/rules:preview', {
        path: { package_id: packageId() },
        body: { business_rules, sample_size: SAMPLE_SIZE },
      })
    );
  });
  let asked = $state<typeof typed>(null);
  $effect(() => {
    const next = typed;
    const timer = setTimeout(() => (asked = next), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
  return new Resource(() => asked, ON_DEMAND);
}
