<!-- @component Names the revised days behind a package's figures, for a page that has no chart to mark them on. -->
<script lang="ts">
  import type { DayRangeQuery } from '$core/contracts/figures';
  import { formatDay } from '$lib/i18n/format';
  import { eventText } from '$lib/messages/events';
  import { revisedDayPath } from '$lib/paths';
  import { isRevision } from './event-markers';
  import { watchEvents } from './events';

  const MOST_NAMED = 10;

  /** Without a range, the last 7 days. */
  let { packageId, range = {} }: { packageId: string; range?: DayRangeQuery } = $props();

  const events = watchEvents(() => ({ ...range, package_id: [packageId] }));
  const days = $derived([...new Set(events.items.filter(isRevision).map((event) => event.business_day))].reverse());
</script>

{#if days.length > 0}
  <p class="row small muted">
    * {eventText.revisedDays()}
    {#each days.slice(0, MOST_NAMED) as day (day)}<a href={revisedDayPath(packageId, day)}>{formatDay(day)}</a>{/each}
    {#if days.length > MOST_NAMED}{eventText.earlierDays({ count: days.length - MOST_NAMED })}{/if}
  </p>
{/if}
