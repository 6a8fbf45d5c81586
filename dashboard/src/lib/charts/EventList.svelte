<!-- @component Events in words, by day, each with a link to its evidence. -->
<script lang="ts">
  import { groupBy } from '$core/collections';
  import type { ChartEvent, FiguresEvent } from '$core/contracts/events';
  import { formatCount, formatLongDay, formatTime } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { eventKinds, eventText } from '$lib/messages/events';
  import { actorName, platforms } from '$lib/messages/vocabulary';
  import PublishedChanges from '$lib/packages/PublishedChanges.svelte';
  import { packagePath, revisedDayPath, versionPath } from '$lib/paths';

  let { events, isTruncated }: { events: ChartEvent[]; isTruncated: boolean } = $props();

  const nameOf = ({ package_name: name, is_sample }: FiguresEvent['packages'][number]) =>
    is_sample ? common.sampleLabel({ name }) : name;
  const signed = (change: number) => (change < 0 ? '−' : '+') + formatCount(Math.abs(change));

  function titleOf(event: ChartEvent): string {
    if (event.kind === 'publish') return eventText.publish({ number: event.version_number });
    if ('platform' in event) return eventText[event.kind]({ platform: platforms[event.platform]() });
    if ('source_count' in event) return eventText[event.kind]({ count: event.source_count });
    return eventKinds[event.kind]();
  }

  function timeOf({ occurred_at, business_day }: ChartEvent): string {
    const time = formatTime(occurred_at);
    return time.startsWith(business_day) ? time.slice(11) : time;
  }
</script>

<div class="card small">
  {#each groupBy(events, (event) => event.business_day) as [day, ofDay] (day)}
    <p class="day">{formatLongDay(day)}</p>
    <ul>
      {#each ofDay as event, index (index)}
        <li>
          <p class="row spread"><strong>{titleOf(event)}</strong><span class="muted">{timeOf(event)}</span></p>
          {#if event.kind === 'publish'}
            <p>
              <a href={versionPath(event.package_id, event.version_number)}>{nameOf(event)}</a>
              <span class="muted">· {actorName(event.published_by)}</span>
            </p>
            <PublishedChanges publish={event} />
          {:else if 'packages' in event}
            {#each event.packages as pack (pack.package_id)}
              <p><a href={revisedDayPath(pack.package_id, day, event.change !== null)}>{nameOf(pack)}</a></p>
            {/each}
            {#if event.package_count > event.packages.length}
              <p class="muted">{eventText.morePackages({ count: event.package_count - event.packages.length })}</p>
            {/if}
            <p>
              {event.change
                ? eventText.change({
                    fetched: signed(event.change.candidate_count),
                    ingested: signed(event.change.ingested_count),
                  })
                : eventText.beforeSeal()}
            </p>
          {:else if 'platform' in event}
            <p><a href="/platforms">{eventText[`${event.kind}_effect`]()}</a></p>
          {:else}
            {const isOfSources = $derived('source_count' in event)}
            <p><a href={packagePath(event.package_id, isOfSources ? 'sources' : '')}>{nameOf(event)}</a></p>
            {#if 'source_label' in event && event.source_label}<p>{event.source_label}</p>{/if}
          {/if}
        </li>
      {/each}
    </ul>
  {/each}
  {#if isTruncated}<p class="day muted">{eventText.truncated()}</p>{/if}
</div>

<style>
  div {
    max-height: min(22rem, 70vh);
    overflow-y: auto;
    /* A shadow says that there is more below, until the end of the list covers it. */
    background:
      linear-gradient(var(--surface), var(--surface)) bottom / 100% 24px no-repeat local,
      linear-gradient(transparent, var(--border-strong)) bottom / 100% 20px no-repeat scroll,
      var(--surface);
    box-shadow: var(--shadow-raised);
    overscroll-behavior: contain;
  }
  .day {
    position: sticky;
    top: 0;
    padding: 6px 12px;
    background: var(--subtle);
  }
  ul {
    list-style: none;
  }
  li {
    padding: 8px 12px;
  }
  li + li {
    border-top: 1px solid var(--border);
  }
  .row {
    gap: 0 8px;
  }
  strong {
    font-weight: 600;
  }
</style>
