<script lang="ts">
  import { businessDayOf } from '$core/calendar';
  import type { Day, DayRangeQuery } from '$core/contracts/figures';
  import type { Source } from '$core/contracts/sources';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DRILL_DOWN } from '$lib/api/resource.svelte';
  import EmptyChart from '$lib/charts/EmptyChart.svelte';
  import { watchEvents } from '$lib/charts/events';
  import { OTHER_COLOR, type Series } from '$lib/charts/series';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { DASH, formatCount, formatLongDay, formatRate } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { funnel } from '$lib/messages/funnel';
  import { runs } from '$lib/messages/runs';
  import { terms } from '$lib/messages/vocabulary';
  import { COLLECTIONS, revisedDayPath } from '$lib/paths';
  import Badge from '$lib/ui/Badge.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { sourceVideosPath } from './video-paths';

  let {
    source,
    range = {},
  }: { source: Pick<Source, 'package_id' | 'source_type' | 'source_id'>; range?: DayRangeQuery } = $props();

  const days = new PagedList(
    'days',
    ({ page_token }) =>
      api.endpoint(`/${COLLECTIONS[source.source_type]}/{source_id}/daily`, {
        path: { source_id: source.source_id },
        query: { ...range, page_token },
      }),
    DRILL_DOWN,
  );
  const from = $derived(days.data?.items[0]?.business_day);
  const to = $derived(days.data?.items.at(-1)?.business_day);
  // A range left open ends on the server's today, which is surer than the browser's clock.
  const today = $derived(range.to || days.hasNext ? businessDayOf(Date.now()) : to);
  const events = watchEvents(() => (from && to ? { from, to, source_id: source.source_id } : null));

  const lostOn = (day: Day) => day.candidate_count - day.ingested_count;
  const toSeries = (items: Day[]): Series[] => [
    {
      key: 'ingested',
      label: terms.ingested(),
      color: 'var(--series-1)',
      values: items.map((day) => day.ingested_count),
    },
    { key: 'lost', label: runs.filtered(), color: OTHER_COLOR, values: items.map(lostOn) },
  ];
  const hadResults = (day: Day) => (day.productive_query_count > 0 ? common.yes() : common.no());
</script>

<Panel title={runs.byDay()} hint={from && to && runs.daysShown({ from, to })} resource={days} flush>
  {#snippet children({ items })}
    {#if days.hasPrevious || days.hasNext}
      <div><Notice tone="warn">{runs.daysPaged({ count: items.length })}</Notice></div>
    {/if}
    {#if items.some((day) => day.candidate_count > 0)}
      <div>
        <StackedBars
          label={runs.byDayHint()}
          periods={items.map((day) => day.business_day)}
          series={toSeries(items)}
          unfinished={today}
          {events}
          totalLabel={terms.fetched()}
          height={170}
        />
      </div>
    {:else if events.items.length > 0}
      <div><EmptyChart title={funnel.empty()} periods={items.map((day) => day.business_day)} {events} /></div>
    {/if}
    <Table label={runs.byDay()} rows={items.toReversed()} key={(day) => day.business_day}>
      {#snippet head()}
        <th>{runs.day()}</th>
        <th class="number">{runs.count()}</th>
        <th class="number">{terms.fetched()}</th>
        <th class="number">{runs.filtered()}</th>
        <th class="number">{terms.ingested()}</th>
        <th class="number">{terms.ingestRate()}</th>
        {#if source.source_type === 'query'}<th>{runs.productive()}</th>{/if}
      {/snippet}
      {#snippet row(day)}
        {const date = $derived(day.business_day)}
        <td>
          {#if day.run_count > 0}<a href={sourceVideosPath(source, { from: date, to: date })}>
              {formatLongDay(date)}
            </a>{:else}{formatLongDay(date)}{/if}
          {#if day.is_revised}
            <a href={revisedDayPath(source.package_id, date)}><Badge tone="accent">{common.revised()}</Badge></a>
          {/if}
        </td>
        <td class="number">{formatCount(day.run_count)}</td>
        <td class="number">{formatCount(day.candidate_count)}</td>
        <td class="number">{formatCount(lostOn(day))}</td>
        <td class="number">{formatCount(day.ingested_count)}</td>
        <td class="number">{formatRate(day.ingest_rate)}</td>
        {#if source.source_type === 'query'}<td>{day.completed_query_count > 0 ? hadResults(day) : DASH}</td>{/if}
      {/snippet}
    </Table>
    <Pager list={days} />
  {/snippet}
</Panel>

<style>
  div {
    padding: 0 var(--inset) 12px;
  }
</style>
