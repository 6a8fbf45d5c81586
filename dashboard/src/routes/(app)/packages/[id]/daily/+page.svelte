<script lang="ts">
  import { toBusinessTime } from '$core/calendar';
  import type { Day } from '$core/contracts/figures';
  import type { Platform } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { PLATFORM_COLORS } from '$lib/charts/colors';
  import EmptyChart from '$lib/charts/EmptyChart.svelte';
  import { watchEvents } from '$lib/charts/events';
  import type { Series } from '$lib/charts/series';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { daily } from '$lib/messages/daily';
  import { funnel } from '$lib/messages/funnel';
  import { overview } from '$lib/messages/overview';
  import { platforms, terms } from '$lib/messages/vocabulary';
  import { getOpenPackage } from '$lib/packages/context';
  import FiguresBySource from '$lib/sources/FiguresBySource.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import { getChoice, getDayRange, getParam, setParams } from '$lib/url-state';
  import DayFigures from './DayFigures.svelte';
  import DayTable from './DayTable.svelte';
  import DayVideos from './DayVideos.svelte';
  import PeriodChanges from './PeriodChanges.svelte';

  const MEASURES = ['ingested', 'fetched'] as const;

  const open = getOpenPackage();
  const summary = new Resource(() =>
    api.endpoint('/strategy-packages/{package_id}/daily-summary', { path: { package_id: open.id } }),
  );
  const days = new Resource(() =>
    api.endpoint('/strategy-packages/{package_id}/daily', { path: { package_id: open.id }, query: getDayRange() }),
  );

  const items = $derived(days.data?.items ?? []);
  const periods = $derived(items.map((day) => day.business_day));
  const range = $derived.by(() => {
    const [from, to] = [periods[0], periods.at(-1)];
    return from && to && !days.outdated ? { from, to } : undefined;
  });
  const isCut = $derived(Boolean(days.data?.next_page_token));
  const today = $derived(summary.data?.business_day);
  const asOf = $derived(days.loadedAt ? toBusinessTime(days.loadedAt).slice(11, 16) : undefined);

  // A range of one day is that day, opened. It is how a day comes back from another tab.
  const onlyDay = $derived(range && range.from === range.to ? range.from : undefined);
  const opened = $derived(getParam('day') ?? onlyDay);
  const listed = $derived(items.find((day) => day.business_day === opened));
  // A copied address may name a day that the last 7 days no longer hold.
  const unlisted = new Resource(() =>
    opened && days.data && !listed
      ? api.endpoint('/strategy-packages/{package_id}/daily', {
          path: { package_id: open.id },
          query: { from: opened, to: opened },
        })
      : null,
  );
  const chosen = $derived(listed ?? unlisted.data?.items.find((day) => day.business_day === opened));

  const isFetched = $derived(getChoice('measure', MEASURES) === 'fetched');
  const title = $derived(isFetched ? daily.fetchedChart() : daily.chart());
  const measureOf = (counts: Day['platforms'][Platform]) =>
    isFetched ? counts.candidate_count : counts.ingested_count;
  const series: Series[] = $derived(
    PLATFORM_COLORS.map(([key, color]) => ({
      key,
      color,
      label: platforms[key](),
      values: items.map((day) => measureOf(day.platforms[key])),
    })),
  );
  const events = watchEvents(() => (range ? { ...range, package_id: [open.id] } : null));
</script>

<DayFigures {summary} />
<RangePicker range={isCut ? undefined : range} />
{#if isCut}<Notice tone="warn">{daily.rangeCut({ count: items.length })}</Notice>{/if}

<Panel {title} hint={daily.chartHint()} resource={days} height={292}>
  {#snippet actions()}
    <Choice label={overview.measure()} param="measure" values={MEASURES} name={(value) => terms[value]()} />
  {/snippet}
  {#if items.every((day) => measureOf(day) === 0)}
    <EmptyChart title={isFetched ? funnel.empty() : overview.nothingIngested()} {periods} {events} />
  {:else}
    <StackedBars
      label={title}
      {periods}
      {series}
      unfinished={today}
      {asOf}
      {events}
      selected={chosen?.business_day}
      onselect={(day) => setParams({ day, draw: undefined }, { inPlace: true })}
    />
  {/if}
</Panel>
{#if chosen}
  <div id="day" class="stack">
    <DayVideos packageId={open.id} day={chosen} closable={chosen.business_day !== onlyDay} />
    <FiguresBySource
      packageId={open.id}
      range={{ from: chosen.business_day, to: chosen.business_day }}
      rankBy={isFetched ? 'candidate_count' : 'ingested_count'}
    />
  </div>
{/if}
<Panel title={daily.list()} resource={days} flush><DayTable packageId={open.id} days={items} {today} /></Panel>
{#if range || !days.error}<PeriodChanges packageId={open.id} {range} />{/if}
