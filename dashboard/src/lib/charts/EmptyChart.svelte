<!-- @component In place of a chart of zeros. It keeps the events, since a pause or a publish may be why. -->
<script lang="ts">
  import { formatDay } from '$lib/i18n/format';
  import Empty from '$lib/ui/Empty.svelte';
  import EventMarkers from './EventMarkers.svelte';
  import type { ChartEvents } from './events';
  import { MARGINS, stepOf } from './stacked-bars';

  interface Props {
    title: string;
    hint?: string;
    periods: string[];
    events: ChartEvents;
    formatTick?: (period: string, index: number) => string;
  }
  let { title, hint, periods, events, formatTick = (day) => formatDay(day) }: Props = $props();

  let width = $state(0);
  const ticks = $derived(
    periods.flatMap((period, index) => (index === 0 || index === periods.length - 1 ? formatTick(period, index) : [])),
  );
</script>

<Empty {title} {hint} />
{#if events.items.length > 0}
  <div bind:clientWidth={width}>
    <p class="row spread small muted" style:margin="0 {MARGINS.marginRight}px 4px {MARGINS.marginLeft}px">
      {#each ticks as tick, index (index)}<span>{tick}</span>{/each}
    </p>
    <EventMarkers
      {events}
      {periods}
      xOf={(index) => MARGINS.marginLeft + (index + 0.5) * stepOf(width, periods.length)}
    />
  </div>
{/if}

<style>
  p {
    border-top: 1px solid var(--border);
  }
</style>
