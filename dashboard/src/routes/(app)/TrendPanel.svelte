<script lang="ts">
  import type { Trend } from '$core/contracts/figures';
  import type { Resource } from '$lib/api/resource.svelte';
  import EmptyChart from '$lib/charts/EmptyChart.svelte';
  import { daysOfPeriods, watchEvents } from '$lib/charts/events';
  import { sum, type Series } from '$lib/charts/series';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { overview, stackings } from '$lib/messages/overview';
  import { terms } from '$lib/messages/vocabulary';
  import Choice from '$lib/ui/Choice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import { getTrendQuery, INTERVALS, MEASURES, STACKINGS } from './trend';

  const HEIGHT = 292;

  let { trend, series }: { trend: Resource<Trend>; series: Series[] } = $props();

  const events = watchEvents(() => daysOfPeriods(trend.data?.periods));
  const isHourly = $derived(getTrendQuery().interval === 'hour');
  const title = $derived(isHourly ? overview.trendToday() : overview.trend());
  const hourly = $derived({
    formatTick: (hour: string) => formatTime(hour).slice(11),
    formatPeriod: formatTime,
    unfinishedLabel: overview.hourInProgress(),
  });
</script>

<Panel {title} resource={trend} height={HEIGHT}>
  {#snippet actions()}
    <Choice
      label={overview.span()}
      param="interval"
      values={INTERVALS}
      name={(value) => (value === 'day' ? overview.last7Days() : overview.today())}
    />
    <Choice label={overview.measure()} param="measure" values={MEASURES} name={(value) => terms[value]()} />
    <Choice label={overview.stackBy()} param="by" values={STACKINGS} name={(value) => stackings[value]()} />
  {/snippet}
  {#snippet children({ periods, current_period })}
    {#if trend.outdated}
      <div style:height="{HEIGHT}px"></div>
    {:else if series.every(({ values }) => sum(values) === 0)}
      <EmptyChart
        title={isHourly ? overview.noRunsToday() : overview.noRuns()}
        hint={overview.noRunsHint()}
        {periods}
        {events}
        formatTick={isHourly ? hourly.formatTick : undefined}
      />
    {:else}
      <StackedBars
        label={title}
        {periods}
        {series}
        {events}
        unfinished={current_period ?? undefined}
        {...isHourly ? hourly : {}}
      />
    {/if}
  {/snippet}
</Panel>
