<!-- @component Failed runs by cause, over time and in all. A day or a cause narrows the page to its failures. -->
<script lang="ts">
  import { businessDayOf, daysOf, startOfDay, toBusinessTime } from '$core/calendar';
  import { HOUR } from '$core/clock';
  import type { RunSummary } from '$core/contracts/runs';
  import { Palette } from '$lib/charts/palette';
  import { OTHER_COLOR, topSeries } from '$lib/charts/series';
  import ShareBars from '$lib/charts/ShareBars.svelte';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { failureText as text, runList } from '$lib/messages/run-list';
  import { runErrorName } from '$lib/messages/runs';
  import { failedWith } from '$lib/runs/paths';
  import Card from '$lib/ui/Card.svelte';
  import { hrefWith, setParams } from '$lib/url-state';

  let { summary }: { summary: RunSummary } = $props();
  const palette = new Palette('causes');

  const isHourly = $derived(summary.from === summary.to);
  const hours = $derived(
    Array.from({ length: 24 }, (_, hour) => toBusinessTime(startOfDay(summary.from).getTime() + hour * HOUR)),
  );
  const periods = $derived(isHourly ? hours : daysOf(summary));
  const periodOf = (at: string) => (isHourly ? toBusinessTime : businessDayOf)(Date.parse(at));

  const series = $derived(
    topSeries(
      summary.failures.map(({ error_code, buckets }) => {
        const counts = new Map(buckets.map(({ at, run_count }) => [periodOf(at), run_count]));
        return { key: error_code, label: runErrorName(error_code), values: periods.map((one) => counts.get(one) ?? 0) };
      }),
      (count) => common.otherCount({ count }),
      palette,
    ),
  );
  const shares = $derived([
    ...summary.failures.map(({ error_code, run_count, source_count }) => ({
      key: `code ${error_code}`,
      label: runErrorName(error_code),
      detail: text.sources({ count: source_count }),
      count: run_count,
      color: series.find(({ key }) => key === error_code)?.color ?? OTHER_COLOR,
      href: hrefWith(failedWith(error_code)),
    })),
    ...(summary.other_failure_count > 0
      ? [{ key: 'rarer', label: text.rarer(), count: summary.other_failure_count, color: OTHER_COLOR }]
      : []),
  ]);
</script>

<Card title={text.title()} hint={isHourly ? text.hourlyHint() : text.hint()}>
  <div class="parts">
    <StackedBars
      label={text.title()}
      totalLabel={runList.failedRuns()}
      height={170}
      {periods}
      {series}
      formatTick={isHourly ? (hour) => formatTime(hour).slice(11) : undefined}
      formatPeriod={isHourly ? formatTime : undefined}
      onselect={isHourly ? undefined : (day) => setParams({ status: 'failed', from: day, to: day })}
    />
    <div class="causes" data-sveltekit-noscroll>
      <ShareBars label={text.causes()} {shares} total={summary.by_status.failed} />
    </div>
  </div>
</Card>

<style>
  .parts {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--gap) 32px;
  }
  .causes {
    max-height: 13rem;
    overflow-y: auto;
  }
  @media (width >= 860px) {
    .parts {
      grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
    }
  }
</style>
