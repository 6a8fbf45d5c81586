<script lang="ts">
  import type { Day } from '$core/contracts/figures';
  import { formatCount, formatLongDay, formatRate } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { daily } from '$lib/messages/daily';
  import { stages } from '$lib/messages/funnel';
  import { terms } from '$lib/messages/vocabulary';
  import { FUNNEL_STEPS } from '$lib/packages/funnel-steps';
  import Badge from '$lib/ui/Badge.svelte';
  import Count from '$lib/ui/Count.svelte';
  import Table from '$lib/ui/Table.svelte';

  let { days, today }: { days: Day[]; today?: string } = $props();
</script>

<Table label={daily.list()} rows={days.toReversed()} key={(day) => day.business_day}>
  {#snippet head()}
    <th>{daily.day()}</th>
    <th class="number">{daily.runs()}</th>
    {#each FUNNEL_STEPS as { stage } (stage)}<th class="number">{stages[stage]()}</th>{/each}
    <th class="number">{terms.ingestRate()}</th>
  {/snippet}
  {#snippet row(day)}
    <td>
      {formatLongDay(day.business_day)}
      {#if day.business_day === today}<Badge>{common.inProgress()}</Badge>{/if}
    </td>
    <td class="number">{formatCount(day.run_count)}</td>
    {#each FUNNEL_STEPS as { stage } (stage)}<td class="number"><Count value={day[stage]} /></td>{/each}
    <td class="number">{formatRate(day.ingest_rate)}</td>
  {/snippet}
</Table>
