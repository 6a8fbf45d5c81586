<!-- @component A view's measure over time, with its comparison and its events. -->
<script lang="ts">
  import type { DayRange } from '$core/calendar';
  import type { Explore } from '$core/contracts/explore';
  import EmptyChart from '$lib/charts/EmptyChart.svelte';
  import { watchEvents } from '$lib/charts/events';
  import type { TrendPoint } from '$lib/charts/trend-line';
  import TrendLine from '$lib/charts/TrendLine.svelte';
  import { formatDay, formatLongDay, formatTime } from '$lib/i18n/format';
  import { explore } from '$lib/messages/explore';
  import { comparedDays, figureOf, rowsOfPeriods, type Period } from './periods';
  import type { Scope } from './scope';
  import { deltaOf, formatDays, formatMonth, measureName } from './wording';

  interface Props {
    scope: Scope;
    data: Explore;
    periods: Period[];
    height?: number;
    onzoom?: (range: DayRange) => void;
  }
  let { scope, data, periods, height, onzoom }: Props = $props();

  const events = watchEvents(() => {
    const { package_id, source_id = [], platform } = scope.filters;
    const ofSources = [...new Set(source_id.flatMap((id) => data.labels.source_id[id]?.package_id ?? []))];
    return {
      ...scope.range,
      package_id: ofSources.length > 0 ? ofSources : package_id,
      source_id: source_id.length === 1 ? source_id[0] : undefined,
      platform,
    };
  });

  function titleOf(days: DayRange, hour?: string): string {
    if (hour) return `${formatDays(days, scope.today)} ${hour}:00`;
    return days.from === days.to ? formatLongDay(days.from) : formatDays(days, scope.today);
  }

  function tickOf({ key, days, hour }: Period): string {
    if (hour) return scope.range.from === scope.range.to ? `${hour}:00` : `${hour}:00\n${formatDay(days.from)}`;
    return scope.interval === 'month' ? formatMonth(key) : formatDay(days.from);
  }

  function previousTitle(period: Period): string | null {
    const days = data.compare && comparedDays(scope, data.compare, period);
    if (!days) return null;
    return withEnd(titleOf(days, period.hour), period, data.compare?.until ?? data.range.until);
  }

  const withEnd = (title: string, period: Period, until: string | null) =>
    until && period.key === periods.at(-1)?.key
      ? explore.until({ days: title, time: formatTime(until).slice(11) })
      : title;

  const points = $derived.by(() => {
    const rows = rowsOfPeriods(periods, data);
    return periods.map((period, index): TrendPoint => {
      const [row, title] = [rows[index], previousTitle(period)];
      return {
        period: period.key,
        tick: tickOf(period),
        title: withEnd(titleOf(period.days, period.hour), period, data.range.until),
        value: figureOf(row, scope.measure),
        caveat: { whole: undefined, unfinished: explore.periodUnfinished(), cut: explore.periodCut() }[period.state],
        previous: title ? { title, value: figureOf(row?.previous, scope.measure) } : undefined,
      };
    });
  });

  function zoom(first: number, last: number) {
    const [from, to] = [periods[first]?.days.from, periods[last]?.days.to];
    if (from && to) onzoom?.({ from, to });
  }
</script>

{#if data.row_count === 0}
  <EmptyChart
    title={explore.noRuns()}
    periods={periods.map(({ key }) => key)}
    {events}
    formatTick={(_, index) => points[index]?.tick ?? ''}
  />
{:else}
  <TrendLine
    label={measureName(scope.measure)}
    {points}
    {height}
    names={{
      value: formatDays(data.range, scope.today),
      previous: data.compare ? formatDays(data.compare, scope.today) : undefined,
    }}
    {events}
    {...deltaOf(scope.measure)}
    onselect={onzoom && zoom}
  />
{/if}
