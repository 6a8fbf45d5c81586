<!-- @component How one version of a set's rules differs from another. -->
<script lang="ts">
  import type { BusinessRules } from '$core/business-rules/settings';
  import { BUSINESS_RULE_IDS } from '$core/business-rules/vocabulary';
  import { ruleNames } from '$lib/messages/rules';
  import { changesOfRule } from '$lib/packages/business-rule-text';
  import RuleChanges from '$lib/packages/RuleChanges.svelte';

  let { before, after }: { before: BusinessRules | undefined; after: BusinessRules } = $props();
</script>

{#each BUSINESS_RULE_IDS as id (id)}
  {const changes = $derived(changesOfRule(before?.[id] ?? null, after[id]))}
  {#if changes.length > 0}
    <div>
      <p class="small muted">{ruleNames[id]()}</p>
      <RuleChanges {changes} />
    </div>
  {/if}
{/each}
