<!-- @component What a package's rule set says in one rule, and how the package's own rule stands to it. -->
<script lang="ts">
  import { usedSet } from '$lib/messages/rule-sets';
  import { showRule, type BusinessRule } from '$lib/packages/business-rule-text';
  import Badge from '$lib/ui/Badge.svelte';

  let { rule, hasOwn }: { rule: BusinessRule; hasOwn: boolean } = $props();

  const isReplaced = $derived(hasOwn && !('words' in rule));
</script>

<div class="small">
  <Badge tone={isReplaced ? 'neutral' : 'accent'}>{isReplaced ? usedSet.replaced() : usedSet.applies()}</Badge>
  <p class={['rule', { muted: isReplaced }]}>{showRule(rule)}</p>
  <p class="muted">
    {#if 'words' in rule}
      {hasOwn ? usedSet.ownWordsAdded() : usedSet.mayAddWords()}
    {:else}
      {hasOwn ? usedSet.ownReplaces() : usedSet.mayReplace()}
    {/if}
  </p>
</div>

<style>
  .rule {
    margin: 6px 0;
    white-space: pre-line;
  }
</style>
