<!-- @component The deleted sources whose runs still count in the last 7 days, or all of them if the filter asks. -->
<script lang="ts">
  import type { SourceFilter } from '$core/contracts/sources';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DRILL_DOWN } from '$lib/api/resource.svelte';
  import { formatCount, formatRate, formatTime } from '$lib/i18n/format';
  import { sources } from '$lib/messages/sources';
  import { videos } from '$lib/messages/videos';
  import { platforms, terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { packagePath } from '$lib/paths';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import SortHead from '$lib/ui/SortHead.svelte';
  import { sourceVideosPath } from '$lib/videos/video-paths';
  import { getFigureOrdering, sortingBy } from './list-view';
  import { categoriesOf, labelOf } from './source-text';

  let { filter }: { filter: SourceFilter } = $props();
  const wantsAll = $derived(filter.state === 'deleted');
  const list = new PagedList(
    'deleted',
    (page) =>
      api.endpoint('/sources', {
        query: { ...filter, ...page, ...getFigureOrdering(), only_deleted: wantsAll ? undefined : 'true' },
      }),
    DRILL_DOWN,
  );
</script>

{#if wantsAll || list.error || list.hasPrevious || list.data?.items.length}
  <ListPanel
    title={sources.deleted()}
    hint={wantsAll ? sources.deletedAllHint() : sources.deletedHint()}
    empty={sources.noMatch()}
    {list}
    key={(source) => source.source_id}
  >
    {#snippet head()}
      <th>{videos.source()}</th>
      <SortHead label={terms.fetched7d()} {...sortingBy('candidate_count_7d')} />
      <SortHead label={terms.ingested7d()} {...sortingBy('ingested_count_7d')} />
      <SortHead label={terms.ingestedYesterday()} {...sortingBy('ingested_count_yesterday')} />
      <SortHead label={terms.ingestRate()} {...sortingBy('ingest_rate_7d')} />
      <SortHead label={terms.lastRun()} isNumber={false} {...sortingBy('last_run')} />
    {/snippet}
    {#snippet row(source)}
      <td class="text">
        <a href={sourceVideosPath(source)}>{labelOf(source)}</a>
        <p class="muted">{videos[source.source_type]()} · {platforms[source.platform]()} · {categoriesOf(source)}</p>
        {#if !filter.package_id}
          <p>
            <a href={packagePath(source.package_id, 'sources')}>{source.package_name}</a>
            <SampleBadge of={source} />
          </p>
        {/if}
      </td>
      <td class="number">{formatCount(source.candidate_count_7d)}</td>
      <td class="number">{formatCount(source.ingested_count_7d)}</td>
      <td class="number">{formatCount(source.ingested_count_yesterday)}</td>
      <td class="number">{formatRate(source.ingest_rate_7d)}</td>
      <td class="muted">{formatTime(source.last_run_at)}</td>
    {/snippet}
  </ListPanel>
{/if}
