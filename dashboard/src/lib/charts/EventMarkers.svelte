<!-- @component A strip to put under any chart over time. A marker opens its events on hover, click or Enter. -->
<script lang="ts">
  import { common } from '$lib/messages/common';
  import { MARKER_WIDTH, placeMarkers } from './event-markers';
  import type { ChartEvents } from './events';

  interface Props {
    events: ChartEvents;
    periods: string[];
    /** The middle of a period, in pixels from the strip's left edge. */
    xOf: (index: number) => number;
    /** What a screen reader calls a marker's period. */
    formatPeriod?: (period: string) => string;
  }
  let { events, periods, xOf, formatPeriod = (period) => period.slice(0, 16).replace('T', ' ') }: Props = $props();

  const LIST_WIDTH = 340;
  let width = $state(0);
  let hovered = $state<string>();
  let pinned = $state<string>();
  let opened = $state<HTMLElement>();

  const listWidth = $derived(Math.min(LIST_WIDTH, width));
  const close = () => (hovered = pinned = undefined);
  const closeOutside = ({ target }: Event) => opened?.parentElement?.contains(target as Node) === false && close();

  function closeOnEscape({ key }: KeyboardEvent) {
    if (key !== 'Escape') return;
    if (pinned) (opened?.previousElementSibling as HTMLElement | undefined)?.focus();
    close();
  }
</script>

<svelte:document onpointerdown={closeOutside} onfocusin={closeOutside} onkeydown={closeOnEscape} />

<div class="strip" style:--size="{MARKER_WIDTH}px" bind:clientWidth={width}>
  {#if events.items.length > 0}<span class="muted">{common.eventsLegend()}</span>{/if}
  {#each placeMarkers(events.items, periods, xOf) as { period, x, events: items } (period)}
    {const isOpen = $derived(period === (pinned ?? hovered))}
    {const label = $derived(common.events({ period: formatPeriod(period), count: items.length }))}
    <div role="presentation" onmouseenter={() => (hovered = period)} onmouseleave={() => (hovered = undefined)}>
      <button
        type="button"
        style:left="{x}px"
        aria-expanded={isOpen}
        aria-label={items.length > 99 ? `99+, ${label}` : label}
        onclick={() => (pinned === period ? close() : (pinned = period))}
      >
        {items.length > 99 ? '99+' : items.length > 1 ? items.length : '◆'}
      </button>
      {#if isOpen}
        <div
          class="list"
          style:left="{Math.max(0, Math.min(x - listWidth / 2, width - listWidth))}px"
          style:width="{listWidth}px"
          bind:this={opened}
        >
          <!-- The words for every rule are more than the overview's bundle has room for. -->
          {#await import('./EventList.svelte') then { default: EventList }}
            <EventList events={items} isTruncated={events.isTruncated} />
          {:catch}
            <p class="card">{common.loadFailed()}</p>
          {/await}
        </div>
      {/if}
    </div>
  {/each}
</div>

<style>
  .strip {
    position: relative;
    height: var(--size);
  }
  span {
    font-size: 0.6875rem;
    line-height: var(--size);
  }
  button {
    position: absolute;
    top: 0;
    width: var(--size);
    height: var(--size);
    padding: 0;
    border: 1px solid var(--accent);
    border-radius: 50%;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 0.6875rem;
    font-weight: 600;
    line-height: 1;
    cursor: pointer;
    translate: -50%;
  }
  button[aria-expanded='true'] {
    background: var(--accent);
    color: var(--on-accent);
  }
  .list {
    position: absolute;
    /* It touches the marker, so that the pointer can reach its links. */
    top: calc(100% - 2px);
    z-index: 3;
    padding-top: 6px;
  }
  p {
    padding: 10px 12px;
  }
</style>
