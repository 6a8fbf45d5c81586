<!-- @component The chart's days, newest first and 50 at a time. A revised day opens its revisions. -->
<script lang="ts">
  import type { Day } from '$core/contracts/figures';
  import { formatCount, formatLongDay, formatRate } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { daily } from '$lib/messages/daily';
  import { stages } from '$lib/messages/funnel';
  import { terms } from '$lib/messages/vocabulary';
  import { FUNNEL_STEPS } from '$lib/packages/funnel-steps';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Count from '$lib/ui/Count.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { getParam, hrefWith, setParams } from '$lib/url-state';
  import DayRevisions from './DayRevisions.svelte';

  const PAGE_SIZE = 50;

  let { packageId, days, today }: { packageId: string; days: Day[]; today?: string } = $props();

  const newestFirst = $derived(days.toReversed());
  const start = $derived(
    Math.max(
      0,
      newestFirst.findIndex((day) => day.business_day === getParam('days_page')),
    ),
  );
  const revised = $derived(days.find((day) => day.business_day === getParam('revised'))?.business_day);

  const turnTo = (index: number) => setParams({ days_page: index > 0 ? newestFirst[index]?.business_day : undefined });
  const showRevisions = (day?: string) => setParams({ revised: day }, { inPlace: true });
</script>

<Table label={daily.list()} rows={newestFirst.slice(start, start + PAGE_SIZE)} key={(day) => day.business_day}>
  {#snippet head()}
    <th>{daily.day()}</th>
    <th class="number">{daily.runs()}</th>
    {#each FUNNEL_STEPS as { stage } (stage)}<th class="number">{stages[stage]()}</th>{/each}
    <th class="number">{terms.ingestRate()}</th>
    <th class="number">{daily.productive()}</th>
    <th class="number">{daily.productiveRate()}</th>
  {/snippet}
  {#snippet row(day)}
    <td class="text">
      <a href="{hrefWith({ day: day.business_day, draw: undefined }, { inPlace: true })}#day" title={daily.openDay()}>
        {formatLongDay(day.business_day)}
      </a>
      {#if day.business_day === today}<Badge>{common.inProgress()}</Badge>{/if}
      {#if day.is_revised}
        <button type="button" aria-haspopup="dialog" onclick={() => showRevisions(day.business_day)}>
          <Badge tone="accent">{common.revised()}</Badge>
        </button>
      {/if}
    </td>
    <td class="number">{formatCount(day.run_count)}</td>
    {#each FUNNEL_STEPS as { stage } (stage)}<td class="number"><Count value={day[stage]} /></td>{/each}
    <td class="number">{formatRate(day.ingest_rate)}</td>
    <td class="number">{formatCount(day.productive_query_count)} / {formatCount(day.completed_query_count)}</td>
    <td class="number">{formatRate(day.productive_query_rate)}</td>
  {/snippet}
</Table>
{#if days.length > PAGE_SIZE}
  <div class="row">
    <Button disabled={start === 0} onclick={() => turnTo(start - PAGE_SIZE)}>{common.previous()}</Button>
    <Button disabled={start + PAGE_SIZE >= days.length} onclick={() => turnTo(start + PAGE_SIZE)}>
      {common.next()}
    </Button>
  </div>
{/if}
{#if revised}<DayRevisions {packageId} day={revised} onclose={() => showRevisions()} />{/if}

<style>
  button {
    padding: 0;
    border: 0;
    border-radius: 99px;
    background: none;
    cursor: pointer;
  }
  button:hover {
    filter: brightness(0.95);
  }
  div {
    justify-content: end;
    padding: 10px var(--inset);
    border-top: 1px solid var(--border);
  }
</style>
