<script lang="ts">
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import SplitBar from '$lib/charts/SplitBar.svelte';
  import { formatShare } from '$lib/i18n/format';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { describeAssumptions, savings as text } from '$lib/messages/forecast';
  import { whatIf } from '$lib/messages/what-if';
  import { getOpenPackage } from '$lib/packages/context';
  import Badge from '$lib/ui/Badge.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { describeRange } from './suggestion-kinds';

  const CAUSES = ['saved_by_ladder', 'saved_by_set_periods', 'lost_to_outages', 'other'] as const;

  const open = getOpenPackage();
  const resource = new Resource(
    () => api.endpoint('/strategy-packages/{package_id}/savings', { path: { package_id: open.id } }),
    ON_DEMAND,
  );
</script>

<Panel
  title={text.title()}
  hint={resource.data && text.hint({ range: describeRange(resource.data) })}
  flush
  {resource}
  isEmpty={({ measured }) => measured.daily_task_count === 0}
  empty={text.empty()}
  emptyHint={text.emptyHint()}
>
  {#snippet children(data)}
    {const { daily_task_count: daily, task_count: used, difference } = $derived(data.measured)}
    {const scale = $derived(Math.max(...Object.values(data.estimated).map(Math.abs)))}
    <StatGrid columns={3}>
      <Stat label={text.daily()} value={daily} />
      <Stat label={text.used()} value={used} />
      <Stat
        label={text.difference()}
        value={difference}
        note={formatShare(difference, daily)}
        tone={difference > 0 ? 'good' : 'neutral'}
      />
    </StatGrid>
    <div class="causes">
      <div class="row">
        <h3>{text.causes()}</h3>
        <Badge tone="accent">{whatIf.estimate()}</Badge>
      </div>
      <div class="bars small">
        {#each CAUSES as cause (cause)}
          {const count = $derived(data.estimated[cause])}
          <span>{text[cause]()}</span>
          <SplitBar
            parts={[{ value: Math.abs(count), color: `var(--series-${count < 0 ? 6 : 0})`, isEstimate: true }]}
            {scale}
          />
          <span class="number">{whatIf.about({ count })}</span>
        {/each}
      </div>
      <p class="small muted">{joinSentences([text.negative(), describeAssumptions(data)])}</p>
    </div>
  {/snippet}
</Panel>

<style>
  .causes {
    display: grid;
    gap: 10px;
    padding: 14px var(--inset) 16px;
    border-top: 1px solid var(--border);
  }
  .bars {
    display: grid;
    grid-template-columns: auto minmax(5rem, 1fr) max-content;
    align-items: center;
    gap: 4px 12px;
  }
  .number {
    text-align: right;
  }
</style>
