<!-- @component Where the videos of a source or of a run were lost. It shows only what crawlers reported. -->
<script lang="ts">
  import type { DayRangeQuery } from '$core/contracts/figures';
  import { api } from '$lib/api/client';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { formatCount, formatDay, formatShare } from '$lib/i18n/format';
  import { funnel } from '$lib/messages/funnel';
  import { ruleName } from '$lib/messages/rules';
  import { breakdown } from '$lib/messages/runs';
  import Count from '$lib/ui/Count.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { breakdownRows } from './breakdown-rows';
  import NamedCode from './NamedCode.svelte';

  let { of, range }: { of: { package_id: string; source_id: string } | { run_id: string }; range?: DayRangeQuery } =
    $props();

  const resource = new Resource(
    () =>
      'run_id' in of
        ? api.endpoint('/task-runs/{run_id}/filter-breakdown', { path: { run_id: of.run_id } })
        : api.endpoint('/strategy-packages/{package_id}/filter-breakdown', {
            path: { package_id: of.package_id },
            query: { source_id: of.source_id, ...range },
          }),
    DRILL_DOWN,
  );
  const days = $derived(
    resource.data && !('run_id' in of)
      ? `${formatDay(resource.data.from)} – ${formatDay(resource.data.to)}`
      : undefined,
  );
</script>

<Panel
  title={breakdown.title()}
  hint={days}
  {resource}
  isEmpty={(data) => data.candidate_count === 0}
  empty={funnel.empty()}
  flush
>
  {#snippet children(data)}
    {#if data.detail !== 'complete'}
      <div><Notice tone="neutral">{breakdown[data.detail]({ count: data.counts_only_candidate_count })}</Notice></div>
    {/if}
    <Table label={breakdown.title()} rows={breakdownRows(data)}>
      {#snippet head()}
        <th>{breakdown.step()}</th>
        <th class="number">{breakdown.count()}</th>
        <th class="number">{breakdown.share()}</th>
        <th>rule_id</th>
        <th>rule_version</th>
      {/snippet}
      {#snippet row({ kind, label, count, rule_id, rule_version })}
        <td class="text"><p class={kind}>{label}</p></td>
        <td class="number">
          <span class={{ muted: kind === 'rule' }}>
            {#if count && kind !== 'total'}−{formatCount(count)}{:else}<Count value={count} />{/if}
          </span>
        </td>
        <td class="number muted">{count === null ? '' : formatShare(count, data.candidate_count)}</td>
        <td>
          {#if rule_id}<NamedCode code={rule_id} name={ruleName} />{/if}
        </td>
        <td><code>{rule_version}</code></td>
      {/snippet}
    </Table>
  {/snippet}
</Panel>

<style>
  div {
    padding: 0 var(--inset) 8px;
  }
  .total {
    font-weight: 600;
  }
  .rule {
    min-width: 9.5rem;
    padding-left: 14px;
    color: var(--muted);
  }
</style>
