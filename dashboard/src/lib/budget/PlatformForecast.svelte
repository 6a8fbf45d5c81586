<!-- @component One platform's tasks per day, stacked against its budget. -->
<script lang="ts">
  import type { Forecast } from '$core/contracts/forecast';
  import { sum, type Series } from '$lib/charts/series';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { forecast as text } from '$lib/messages/forecast';
  import { platforms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';

  // A line further above the bars than this would flatten them.
  const MOST_HEADROOM = 5;

  let { forecast, due, daysOver }: { forecast: Forecast['platforms'][number]; due: Series[]; daysOver: number } =
    $props();

  const { days, daily_task_budget: budget } = $derived(forecast);
  const platform = $derived(platforms[forecast.platform]());
  const series = $derived(
    [
      {
        key: 'started',
        label: text.started(),
        color: 'var(--series-1)',
        values: days.map((day) => day.started_task_count),
      },
      ...due,
    ].filter(({ values }) => sum(values) > 0),
  );
  const peak = $derived(Math.max(...days.map((_, index) => sum(series.map(({ values }) => values[index] ?? 0)))));
  const limit = $derived(
    budget !== null && budget <= peak * MOST_HEADROOM
      ? { value: budget, label: text.budget({ count: budget }), overLabel: text.over() }
      : undefined,
  );
</script>

<section>
  <div class="row">
    <h3>{platform}</h3>
    {#if daysOver > 0}
      <Badge tone="bad">{text.daysOver({ count: daysOver })}</Badge>
    {:else if budget !== null}
      <Badge tone="good">{text.within()}</Badge>
    {/if}
    <span class="small muted">
      {text.peak({ count: peak })} · {budget === null ? text.noBudget() : text.budget({ count: budget })}
    </span>
  </div>
  <StackedBars
    label={text.chart({ platform })}
    periods={days.map((day) => day.business_day)}
    {series}
    {limit}
    height={180}
  />
</section>

<style>
  section {
    padding-top: 14px;
    border-top: 1px solid var(--border);
  }
</style>
