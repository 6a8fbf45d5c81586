<!-- @component Stacked bars with a legend. Hover, touch or the arrow keys show a period's total, parts and shares. -->
<script lang="ts">
  import { formatCount, formatDay, formatLongDay } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import Breakdown from './Breakdown.svelte';
  import { revisedPeriods } from './event-markers';
  import EventMarkers from './EventMarkers.svelte';
  import type { ChartEvents } from './events';
  import { sum, type Series } from './series';
  import { drawStackedBars, MARGINS, OVER_MARK, stepOf, type Limit } from './stacked-bars';

  interface Props {
    label: string;
    periods: string[];
    series: Series[];
    /** The period that is not over yet; it is hatched. */
    unfinished?: string;
    /** What to call that period, and the time that it has reached. */
    unfinishedLabel?: string;
    asOf?: string;
    /** They get markers under the axis, and a period that one of them revised gets an asterisk. */
    events?: ChartEvents;
    limit?: Limit;
    selected?: string;
    totalLabel?: string;
    height?: number;
    /** Periods are business days unless these say otherwise. */
    formatTick?: (period: string) => string;
    formatPeriod?: (period: string) => string;
    onselect?: (period: string) => void;
  }
  let {
    label,
    periods,
    series,
    unfinished,
    unfinishedLabel,
    asOf,
    events,
    limit,
    selected,
    totalLabel,
    height = 260,
    formatTick = formatDay,
    formatPeriod = formatLongDay,
    onselect,
  }: Props = $props();

  const TIP_WIDTH = 270;
  const SCROLL_STEP = 80;
  const id = $props.id();
  let width = $state(0);
  let active = $state<number>();
  let tip = $state<HTMLElement>();
  let isTipLong = $state(false);

  const progress = $derived([unfinishedLabel ?? common.inProgress(), ...(asOf ? [common.asOf({ time: asOf })] : [])]);
  const revised = $derived(revisedPeriods(events?.items ?? [], periods));
  const step = $derived(stepOf(width, periods.length));
  const totalOf = (index: number) => sum(series.map(({ values }) => values[index] ?? 0));
  const over = $derived(periods.filter((_, index) => limit && totalOf(index) > limit.value));
  const titleOf = (period: string) =>
    [
      formatPeriod(period),
      ...(period === unfinished ? progress : []),
      ...(revised.includes(period) ? [common.revised()] : []),
      ...(limit && over.includes(period) ? [limit.overLabel] : []),
    ].join(' · ');

  function tipLeft(index: number) {
    const start = MARGINS.marginLeft + index * step;
    return Math.max(0, start + step + TIP_WIDTH <= width ? start + step : start - TIP_WIDTH);
  }

  function draw(container: HTMLElement) {
    if (width === 0) return;
    const hatch = `url(#${id}-hatch)`;
    container.replaceChildren(
      drawStackedBars({ periods, series, width, height, formatTick, unfinished, asOf, revised, limit, hatch }),
    );
  }

  // A tip lets the pointer through to the bars under it, unless it has to be scrolled.
  $effect(() => void (isTipLong = active !== undefined && !!tip && tip.scrollHeight > tip.clientHeight));

  function leave({ relatedTarget }: MouseEvent | FocusEvent) {
    if (!tip?.contains(relatedTarget as Node | null)) active = undefined;
  }

  function pressKey(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const { key, currentTarget } = event;
    const scroll = { ArrowUp: -SCROLL_STEP, ArrowDown: SCROLL_STEP }[key];
    if (scroll && isTipLong) {
      event.preventDefault();
      tip?.scrollBy(0, scroll);
    }
    if (key === 'Escape') active = undefined;
    const target = { ArrowLeft: currentTarget.previousElementSibling, ArrowRight: currentTarget.nextElementSibling }[
      key
    ];
    if (target instanceof HTMLElement) target.focus();
  }
</script>

<figure aria-label={label} style:--chart-height="{height}px" bind:clientWidth={width}>
  <svg class="visually-hidden" aria-hidden="true">
    <pattern id="{id}-hatch" width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
      <rect width="2.5" height="7" fill="var(--surface)" opacity="0.6" />
    </pattern>
  </svg>
  <div style:height="{height}px" aria-hidden="true" {@attach draw}></div>
  <div
    class="targets"
    style:left="{MARGINS.marginLeft}px"
    style:right="{MARGINS.marginRight}px"
    style:height="{height - MARGINS.marginBottom}px"
  >
    {#each periods as period, index (period)}
      <button
        type="button"
        class={{ active: active === index, selected: selected === period }}
        aria-pressed={onselect && selected === period}
        style:cursor={onselect ? 'pointer' : undefined}
        tabindex={index === (active ?? periods.length - 1) ? 0 : -1}
        aria-label="{titleOf(period)}: {formatCount(totalOf(index))}"
        aria-describedby={active === index ? `${id}-tip` : undefined}
        onmouseenter={() => (active = index)}
        onmouseleave={leave}
        onfocus={() => (active = index)}
        onblur={leave}
        onkeydown={pressKey}
        onclick={() => {
          // Safari does not focus a button that is tapped.
          active = index;
          onselect?.(period);
        }}
      ></button>
    {/each}
  </div>
  {#if active !== undefined && periods[active]}
    <div
      id="{id}-tip"
      role="tooltip"
      class="tip card small"
      style:left="{tipLeft(active)}px"
      style:width="{TIP_WIDTH}px"
      style:pointer-events={isTipLong ? 'auto' : 'none'}
      tabindex="-1"
      onmouseleave={leave}
      onblur={leave}
      bind:this={tip}
    >
      <Breakdown title={titleOf(periods[active] ?? '')} {totalLabel} {series} index={active} />
    </div>
  {/if}
  {#if events}
    <EventMarkers {events} {periods} xOf={(index) => MARGINS.marginLeft + (index + 0.5) * step} />
  {/if}
  <ul class="legend row small muted">
    {#each series as one (one.key)}
      <li><span class="swatch" style:background={one.color}></span><span class="truncate">{one.label}</span></li>
    {/each}
    {#if unfinished && periods.includes(unfinished)}
      <li class="note"><span class="swatch hatched"></span>{progress.join(' · ')}</li>
    {/if}
    {#if limit}
      <li class="note"><span class="line"></span>{limit.label}</li>
      {#if over.length > 0}<li class="note over">{OVER_MARK} {limit.overLabel}</li>{/if}
    {/if}
    {#if revised.length > 0}<li class="note">* {common.revised()}</li>{/if}
  </ul>
</figure>

<style>
  figure {
    position: relative;
  }
  .targets {
    position: absolute;
    top: 0;
    display: flex;
  }
  button {
    flex: 1;
    min-width: 0;
    padding: 0;
    border: 0;
    border-radius: var(--radius-small);
    background: none;
  }
  .active {
    background: rgb(128 136 160 / 10%);
  }
  .selected {
    box-shadow: inset 0 0 0 1.5px var(--accent);
  }
  .hatched {
    background: repeating-linear-gradient(135deg, var(--muted) 0 1.5px, transparent 0 3.5px);
  }
  .line {
    width: 16px;
    border-top: 2px dashed var(--bad);
  }
  .over {
    color: var(--bad);
  }
  li.note {
    max-width: none;
  }
  .tip {
    position: absolute;
    top: 4px;
    z-index: 2;
    padding: 10px 12px;
    box-shadow: var(--shadow-raised);
    max-height: min(32rem, 70vh);
    overflow-y: auto;
    overscroll-behavior: contain;
  }
  li {
    max-width: 15rem;
  }
  @media (width < 640px) {
    /* There is no room beside a bar, so it goes under the chart. */
    .tip {
      top: calc(var(--chart-height) + 4px);
    }
  }
</style>
