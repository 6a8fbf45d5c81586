<!-- @component Tasks, videos and periods under one pair of thresholds. An estimate is dashed, striped and marked with ≈. -->
<script lang="ts">
  import type { WhatIfEstimate, WhatIfOutcome } from '$core/contracts/what-if';
  import { LADDER } from '$core/vocabulary';
  import SplitBar from '$lib/charts/SplitBar.svelte';
  import { formatCount, formatShare } from '$lib/i18n/format';
  import { periodName } from '$lib/messages/vocabulary';
  import { whatIf as text } from '$lib/messages/what-if';
  import Badge from '$lib/ui/Badge.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';

  interface Props {
    title: string;
    outcome: WhatIfOutcome | WhatIfEstimate;
    /** Always another estimate, since a comparison with a measured figure would include the model's error. */
    baseline?: WhatIfEstimate;
    sourceCount: number;
  }
  let { title, outcome, baseline, sourceCount }: Props = $props();

  const estimate = $derived('low_yield_threshold' in outcome ? outcome : undefined);
  const show = (count: number) => (estimate ? text.about({ count }) : formatCount(count));
  const sourcesAt = (period: number) =>
    outcome.periods.find((one) => one.schedule_period === period)?.source_count ?? 0;

  function changeOf(figure: 'task_count' | 'video_count', better: 1 | -1) {
    if (!baseline) return {};
    const change = outcome[figure] - baseline[figure];
    if (change === 0) return { note: text.noChange() };
    const size = baseline[figure] === 0 ? formatCount(change) : formatShare(Math.abs(change), baseline[figure]);
    return { note: `${change > 0 ? '+' : '−'}${size}`, tone: Math.sign(change) === better ? 'good' : 'warn' } as const;
  }
</script>

<section class={['card', { estimate, tried: baseline }]} aria-label={title}>
  <header>
    <div class="row spread">
      <h2>{title}</h2>
      <Badge tone={estimate ? 'accent' : 'good'}>{estimate ? text.estimate() : text.measuredBadge()}</Badge>
    </div>
    <p class="small muted">
      {estimate
        ? text.pair({
            low: estimate.low_yield_threshold,
            high: estimate.high_yield_threshold,
            limit: estimate.listing_limit,
          })
        : text.sourceCount({ count: sourceCount })}
    </p>
  </header>
  <StatGrid columns={2}>
    <Stat label={text.tasks()} value={show(outcome.task_count)} {...changeOf('task_count', -1)} />
    <Stat
      label={estimate ? text.videosExpected() : text.videos()}
      value={show(outcome.video_count)}
      {...changeOf('video_count', 1)}
    />
  </StatGrid>
  <figure class="small">
    <figcaption class="muted">{text.periods()}</figcaption>
    {#each LADDER as period (period)}
      {const value = $derived(sourcesAt(period))}
      <span>{periodName(period)}</span>
      <SplitBar
        parts={[{ value, color: `var(--series-${estimate ? 0 : 1})`, isEstimate: Boolean(estimate) }]}
        scale={sourceCount}
      />
      <span class="number">{formatCount(value)}</span>
    {/each}
  </figure>
  {#if estimate}<p class="waiting small muted">{text.waiting({ count: estimate.waiting_video_count })}</p>{/if}
</section>

<style>
  section {
    display: grid;
    grid-row: span 4;
    grid-template-rows: subgrid;
    gap: 0;
  }
  .estimate {
    border: 1px dashed var(--muted);
    box-shadow: none;
  }
  .tried {
    border-color: var(--accent);
  }
  header {
    padding: 16px var(--inset) 12px;
    border-bottom: 1px solid var(--border);
  }
  figure {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 4px 10px;
    padding: 12px var(--inset) 16px;
    border-top: 1px solid var(--border);
  }
  .waiting {
    padding: 0 var(--inset) 16px;
  }
  figcaption {
    grid-column: 1 / -1;
  }
  .number {
    text-align: right;
  }
</style>
