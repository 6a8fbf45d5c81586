<!-- @component All that is known of one video. One that no run has written still has its trace. -->
<script lang="ts">
  import type { LibraryRecord } from '$core/contracts/library';
  import { api, hasStatus } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { library, videoPage } from '$lib/messages/library';
  import { trace, videos } from '$lib/messages/videos';
  import { platforms } from '$lib/messages/vocabulary';
  import DataAge from '$lib/monitoring/DataAge.svelte';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import BlockDialog from '$lib/videos/BlockDialog.svelte';
  import Player from '$lib/videos/Player.svelte';
  import { libraryPath } from '$lib/videos/video-paths';
  import VideoList from '$lib/videos/VideoList.svelte';
  import VideoOutcome from '$lib/videos/VideoOutcome.svelte';
  import BlockedNotice from './BlockedNotice.svelte';
  import Fields from './Fields.svelte';
  import Origins from './Origins.svelte';

  let { assetKey }: { assetKey: string } = $props();

  const record = new Resource(
    () => api.endpoint('/library/{asset_key}', { path: { asset_key: assetKey } }),
    DRILL_DOWN,
  );
  const fetches = new PagedList(
    'trace',
    (page) => api.endpoint('/videos:trace', { query: { url: assetKey, status: 'all', ...page } }),
    DRILL_DOWN,
  );
  const isAbsent = $derived(hasStatus(record.error, 404));
  const title = $derived(isAbsent ? videoPage.absent() : record.data && (record.data.title || videos.untitled()));
  let blocking = $state.raw<LibraryRecord>();
</script>

<PageTitle title={title ?? library.title()} />
{#if isAbsent}
  <div>
    <h1>{title}</h1>
    <p class="muted"><code>{assetKey}</code> · {videoPage.absentHint()}</p>
  </div>
{:else}
  <Loaded resource={record} height={520}>
    {#snippet children(video)}
      <div class="stack">
        <div class="row spread">
          <div class="heading">
            <h1>{title}</h1>
            <div class="row muted">
              {#if video.author}<a href={libraryPath({ author: video.author })}>{video.author}</a> ·{/if}
              {platforms[video.platform]()}
              <SampleBadge of={video} />
              {#if video.is_blocked}<Badge tone="bad">{videoPage.blocked()}</Badge>{/if}
            </div>
          </div>
          <div class="row">
            <DataAge resource={record} />
            {#if can('operate') && !video.is_blocked}
              <Button onclick={() => (blocking = video)}>{library.block()}</Button>
            {/if}
          </div>
        </div>
        {#if video.is_blocked}<BlockedNotice {video} />{/if}
        <div class="columns">
          <div class="stack">
            {#if video.is_blocked}
              <div class="card"><Empty title={videoPage.blocked()} hint={videoPage.notPlayed()} /></div>
            {:else}
              <Player {video} />
            {/if}
            <Origins packages={video.packages} />
          </div>
          <Fields {video} />
        </div>
      </div>
    {/snippet}
  </Loaded>
{/if}
<!-- What is no asset key has no trace. -->
{#if !hasStatus(fetches.error, 400)}
  <VideoList title={trace.fetches()} hint={videos.order()} list={fetches} empty={trace.never()}>
    {#snippet outcome(video)}<VideoOutcome {video} />{/snippet}
  </VideoList>
{/if}
{#if blocking}<BlockDialog videos={[blocking]} onclose={() => (blocking = undefined)} />{/if}

<style>
  .heading {
    flex: 1 1 24rem;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .columns {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    align-items: start;
    gap: var(--gap);
  }
  @media (width < 860px) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
