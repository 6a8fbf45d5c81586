<script lang="ts">
  import type { Thresholds } from '$contracts/judgement';
  import type { RatioEntry } from '$contracts/sampler';
  import { Resource } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import Panel from '$lib/ui/Panel.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { api } from '$sampler/api';
  import { formatRatio } from '$sampler/format';
  import { rule, samplingEffects } from '$sampler/messages/domains';
  import { reasons, taskKinds, terms } from '$sampler/messages/vocabulary';
  import Signal from '$sampler/Signal.svelte';
  import VerdictBadge from '$sampler/VerdictBadge.svelte';
  import { drawRatios } from './ratio-chart';

  let { domain, thresholds }: { domain: string; thresholds?: Thresholds } = $props();

  const history = new Resource(() => api.endpoint('/domains/{domain}/history', { path: { domain } }));
  let width = $state(0);

  const draw = (entries: RatioEntry[]) => (container: HTMLElement) => {
    if (width > 0) container.replaceChildren(drawRatios(entries, thresholds, width));
  };
</script>

<Panel
  title={rule.history()}
  hint={terms.ratioHint()}
  flush
  resource={history}
  isEmpty={({ items }) => items.length === 0}
  empty={rule.noHistory()}
>
  {#snippet children({ items })}
    {#if items.some(({ ratio }) => ratio !== null)}
      <!-- The table says the same in words. -->
      <div class="chart" aria-hidden="true" bind:clientWidth={width} {@attach draw(items)}></div>
    {/if}
    <Table label={rule.history()} rows={items}>
      {#snippet head()}
        <th>{terms.time()}</th>
        <th>{terms.kind()}</th>
        <th>{terms.verdict()}</th>
        <th>{terms.reason()}</th>
        <th class="number">{terms.ratio()}</th>
        <th class="number">{rule.drift()}</th>
        <th class="number">{terms.renders()}</th>
        <th>{rule.effect()}</th>
      {/snippet}
      {#snippet row(entry)}
        <td class="muted">{formatTime(entry.sampled_at)}</td>
        <td class="text">{taskKinds[entry.kind]()} <Signal signal={entry.signal} /></td>
        <td><VerdictBadge verdict={entry.verdict} /></td>
        <td>{reasons[entry.reason_code]()}</td>
        <td class="number">{formatRatio(entry.ratio)}</td>
        <td class="number">{entry.drift && entry.drift > 0 ? '+' : ''}{formatRatio(entry.drift)}</td>
        <td class="number">{entry.render_count}</td>
        <td>{samplingEffects[entry.effect]()}</td>
      {/snippet}
    </Table>
  {/snippet}
</Panel>

<style>
  .chart {
    height: 200px;
    margin: 4px var(--inset) 8px;
  }
</style>
