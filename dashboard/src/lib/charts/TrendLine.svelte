<!-- @component One measure over time, against an earlier range. Hover, touch or the arrow keys show a period. -->
<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import { formatCompact, formatCount, formatRate } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import Delta from '$lib/ui/Delta.svelte';
  import EventMarkers from './EventMarkers.svelte';
  import type { ChartEvents } from './events';
  import { MARGINS, stepOf } from './stacked-bars';
  import { drawTrendLine, LINE_COLOR, type TrendPoint } from './trend-line';

  interface Props extends Pick<ComponentProps<typeof Delta>, 'better' | 'isRate'> {
    label: string;
    points: TrendPoint[];
    /** What the legend calls each line. */
    names: { value: string; previous?: string | undefined };
    events?: ChartEvents;
    height?: number;
    /** A click, a drag or Enter chose these points. */
    onselect?: ((first: number, last: number) => void) | undefined;
  }
  let { label, points, names, events, better, isRate = false, height = 260, onselect }: Props = $props();

  const TIP_WIDTH = 270;
  let width = $state(0);
  let active = $state<number>();
  let dragStart = $state<number>();

  const step = $derived(stepOf(width, points.length));
  const last = $derived(points.length - 1);
  const current = $derived(Math.min(active ?? last, last));
  const point = $derived(points[current]);
  const band = $derived([Math.min(dragStart ?? current, current), Math.max(dragStart ?? current, current)] as const);
  const caveats = $derived(new Set(points.flatMap(({ caveat }) => caveat ?? [])));

  const xOf = (index: number) => MARGINS.marginLeft + (index + 0.5) * step;
  const format = (value: number | null) =>
    isRate ? formatRate(value) : value === null ? common.notReported() : formatCount(value);
  const formatAxis = (value: number) =>
    isRate ? `${formatCount(value * 100)}%` : Number.isInteger(value) ? formatCompact(value) : '';
  const titleOf = ({ title, caveat }: TrendPoint) => (caveat ? `${title} · ${caveat}` : title);
  const describe = (one: TrendPoint) =>
    `${titleOf(one)}: ${format(one.value)}` +
    (one.previous ? `; ${one.previous.title}: ${format(one.previous.value)}` : '');

  const tipLeft = $derived(
    Math.max(0, xOf(current) + 16 + TIP_WIDTH <= width ? xOf(current) + 16 : xOf(current) - 16 - TIP_WIDTH),
  );

  function draw(container: HTMLElement) {
    if (width > 0) container.replaceChildren(drawTrendLine({ points, width, height, step, formatAxis }));
  }

  const moveTo = (index: number) => (active = Math.max(0, Math.min(index, last)));

  function follow({ clientX, currentTarget }: PointerEvent & { currentTarget: HTMLElement }) {
    moveTo(Math.floor((clientX - currentTarget.getBoundingClientRect().left) / step));
  }

  function press(event: PointerEvent & { currentTarget: HTMLElement }) {
    follow(event);
    // A finger has no hover, so its touch only shows the figures.
    if (!onselect || event.pointerType === 'touch' || event.button !== 0) return;
    dragStart = active;
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function select() {
    onselect?.(...band);
    active = dragStart = undefined;
  }

  function pressKey(event: KeyboardEvent) {
    const target = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[event.key];
    if (target !== undefined) {
      event.preventDefault();
      moveTo(target);
    }
    if (event.key === 'Enter') select();
    if (event.key === 'Escape') active = dragStart = undefined;
  }
</script>

<figure style:--chart-height="{height}px" bind:clientWidth={width}>
  <div style:height="{height}px" aria-hidden="true" {@attach draw}></div>
  <div
    class={['target', { selectable: onselect }]}
    style:left="{MARGINS.marginLeft}px"
    style:right="{MARGINS.marginRight}px"
    style:height="{height - MARGINS.marginBottom}px"
    role="slider"
    tabindex="0"
    aria-label={label}
    aria-valuemin={0}
    aria-valuemax={last}
    aria-valuenow={current}
    aria-valuetext={point && describe(point)}
    onpointermove={follow}
    onpointerdown={press}
    onpointerup={() => dragStart !== undefined && select()}
    onpointerleave={({ pointerType }) => pointerType !== 'touch' && (active = undefined)}
    onfocus={() => (active = current)}
    onblur={() => (active = dragStart = undefined)}
    onkeydown={pressKey}
  >
    {#if active !== undefined}
      <div class="band" style:left="{band[0] * step}px" style:width="{(band[1] - band[0] + 1) * step}px"></div>
    {/if}
  </div>
  {#if active !== undefined && point}
    <div role="tooltip" class="tip card small" style:left="{tipLeft}px" style:width="{TIP_WIDTH}px">
      <span class="line" style:color={LINE_COLOR}></span>
      <strong>{titleOf(point)}</strong>
      <strong class="number">{format(point.value)}</strong>
      {#if point.previous}
        <span class="line dashed muted"></span>
        <span class="muted">{point.previous.title}</span>
        <span class="number muted">{format(point.previous.value)}</span>
        <span class="number change">
          <Delta value={point.value} previous={point.previous.value} {better} {isRate} />
        </span>
      {/if}
    </div>
  {/if}
  {#if events?.items.length}
    <EventMarkers
      {events}
      periods={points.map(({ period }) => period)}
      formatPeriod={(period) => points.find((one) => one.period === period)?.title ?? period}
      {xOf}
    />
  {/if}
  <ul class="legend row small muted">
    <li><span class="line" style:color={LINE_COLOR}></span>{names.value}</li>
    {#if names.previous}<li><span class="line dashed"></span>{names.previous}</li>{/if}
    {#if caveats.size > 0}<li><span class="ring" style:color={LINE_COLOR}></span>{[...caveats].join(' / ')}</li>{/if}
    {#if !isRate && points.some(({ value }) => value === null)}<li>{common.gapsNotReported()}</li>{/if}
  </ul>
</figure>

<style>
  figure {
    position: relative;
  }
  .target {
    position: absolute;
    top: 0;
    border-radius: var(--radius-small);
    touch-action: pan-y;
    user-select: none;
  }
  .selectable {
    cursor: zoom-in;
  }
  .band {
    position: absolute;
    height: 100%;
    min-width: 2px;
    border-radius: var(--radius-small);
    background: rgb(128 136 160 / 14%);
    pointer-events: none;
  }
  .tip {
    position: absolute;
    top: 4px;
    z-index: 2;
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 2px 8px;
    padding: 10px 12px;
    box-shadow: var(--shadow-raised);
    pointer-events: none;
  }
  strong {
    font-weight: 600;
  }
  .number {
    text-align: right;
  }
  .change {
    grid-column: 1 / -1;
  }
  .line {
    width: 16px;
    border-top: 2px solid;
  }
  .dashed {
    border-top-style: dashed;
  }
  .ring {
    width: 10px;
    height: 10px;
    border: 2px solid;
    border-radius: 50%;
  }
  @media (width < 640px) {
    /* There is no room beside a point, so it goes under the chart. */
    .tip {
      top: calc(var(--chart-height) + 4px);
    }
  }
</style>
