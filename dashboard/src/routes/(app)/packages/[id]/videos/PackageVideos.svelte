<script lang="ts">
  import { PLATFORMS, SOURCE_TYPES } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { videos, videoViews } from '$lib/messages/videos';
  import { isNarrowed } from '$lib/sources/source-filter';
  import Choice from '$lib/ui/Choice.svelte';
  import { getChoice, getDayRange, getOption, getParam } from '$lib/url-state';
  import VideoList from '$lib/videos/VideoList.svelte';

  const SHOWN = ['ingested', 'duplicate', 'dropped', 'all'] as const;

  let { packageId }: { packageId: string } = $props();

  const status = $derived(getChoice('status', SHOWN));
  const scope = $derived({
    source_id: getParam('source'),
    source_type: getOption('source_type', SOURCE_TYPES),
    run_id: getParam('run'),
  });
  const filter = $derived({
    keyword: getParam('keyword'),
    platform: getOption('platform', PLATFORMS),
    ...getDayRange(),
  });
  const list = new PagedList('videos', (page) =>
    api.endpoint('/strategy-packages/{package_id}/videos', {
      path: { package_id: packageId },
      query: { ...scope, ...filter, status, ...page },
    }),
  );
</script>

<VideoList
  title={videos.title()}
  hint={videos.order()}
  {list}
  empty={status === 'ingested' && !isNarrowed(filter) ? videos.noneYet() : videos.none()}
>
  {#snippet actions()}
    <Choice label={videos.which()} param="status" values={SHOWN} name={(value) => videoViews[value]()} />
  {/snippet}
</VideoList>
