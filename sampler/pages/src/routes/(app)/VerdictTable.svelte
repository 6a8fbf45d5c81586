<script lang="ts">
  import type { SamplerSummary } from '$contracts/sampler';
  import { formatCount, formatShare } from '$lib/i18n/format';
  import Table from '$lib/ui/Table.svelte';
  import { overview } from '$sampler/messages/overview';
  import { schedulerActions, terms, verdictMeanings } from '$sampler/messages/vocabulary';
  import VerdictBadge from '$sampler/VerdictBadge.svelte';
  import { VERDICT_COLORS, VERDICTS } from '$sampler/verdicts';

  let { summary }: { summary: SamplerSummary } = $props();
</script>

{#if summary.domain_count > 0}
  <div class="bar" aria-hidden="true">
    {#each VERDICTS.filter((verdict) => summary.verdicts[verdict] > 0) as verdict (verdict)}
      <span style:flex-grow={summary.verdicts[verdict]} style:background={VERDICT_COLORS[verdict]}></span>
    {/each}
  </div>
{/if}
<Table label={overview.distribution()} rows={[...VERDICTS]}>
  {#snippet head()}
    <th>{terms.verdict()}</th>
    <th class="number">{overview.domains()}</th>
    <th class="number">{overview.share()}</th>
    <th>{overview.meaning()}</th>
    <th>{overview.action()}</th>
  {/snippet}
  {#snippet row(verdict)}
    <td><VerdictBadge {verdict} /></td>
    <td class="number"><a href="/domains?verdict={verdict}">{formatCount(summary.verdicts[verdict])}</a></td>
    <td class="number">{formatShare(summary.verdicts[verdict], summary.domain_count)}</td>
    <td class="text">{verdictMeanings[verdict]()}</td>
    <td class="text muted">{schedulerActions[verdict]()}</td>
  {/snippet}
</Table>

<style>
  .bar {
    display: flex;
    gap: 2px;
    height: 14px;
    margin: 4px var(--inset) 10px;
  }
  .bar span {
    min-width: 3px;
    border-radius: 3px;
  }
  .text {
    min-width: 16rem;
  }
</style>
