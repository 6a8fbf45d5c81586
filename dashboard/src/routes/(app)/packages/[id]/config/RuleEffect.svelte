<!-- @component What one rule would have done, shown under its settings so that it stays in view while they are typed. -->
<script lang="ts">
  import type { BusinessRuleId } from '$core/business-rules/vocabulary';
  import type { RulePreview } from '$core/contracts/rule-preview';
  import type { Resource } from '$lib/api/resource.svelte';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { rulePreview } from '$lib/messages/rule-preview';
  import Distribution from './Distribution.svelte';

  let { id, preview }: { id: BusinessRuleId; preview: Resource<RulePreview> } = $props();

  const data = $derived(preview.data);
  const counts = $derived(data?.rules.find(({ rule_id, enabled }) => rule_id === id && enabled));
</script>

{#if data && counts && data.video_count > 0}
  <div class={['effect', { outdated: preview.outdated }]} aria-busy={preview.outdated}>
    <p class="small">
      {joinSentences([
        rulePreview.ofRule({ would: counts.would_reject_count, did: counts.rejected_count }),
        ...(counts.undecided_count > 0 ? [rulePreview.undecidedOfRule({ count: counts.undecided_count })] : []),
        rulePreview.ofAllRules({ total: data.video_count, would: data.would_pass_count, did: data.passed_count }),
        ...(data.sampled_count === null ? [] : [rulePreview.estimated()]),
      ])}
    </p>
    {#each data.distributions.filter(({ rule_id }) => rule_id === id) as distribution (distribution.field)}
      <Distribution {distribution} />
    {/each}
  </div>
{/if}

<style>
  .effect {
    display: grid;
    gap: 12px 32px;
    padding-top: 12px;
    border-top: 1px solid var(--border);
  }
  p {
    grid-column: 1 / -1;
  }
  .outdated {
    opacity: 0.55;
    transition: opacity 0.2s 0.15s;
  }
  @media (width >= 700px) {
    .effect {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
</style>
