<!-- @component One page of the library as a grid or a table, with its order, and the ticks of those who may block. -->
<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import { SvelteMap } from 'svelte/reactivity';
  import type { LibrarySort, LibraryVideo } from '$core/contracts/library';
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH } from '$lib/i18n/format';
  import { library } from '$lib/messages/library';
  import { fieldNames } from '$lib/messages/video-fields';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import { getChoice, setParams } from '$lib/url-state';
  import BlockDialog from '$lib/videos/BlockDialog.svelte';
  import { fieldText } from '$lib/videos/field-text';
  import LayoutChoice from '$lib/videos/LayoutChoice.svelte';
  import { libraryVideoPath } from '$lib/videos/video-paths';
  import VideoGrid from '$lib/videos/VideoGrid.svelte';
  import LibraryTable from './LibraryTable.svelte';
  import NoVideos from './NoVideos.svelte';
  import { getOrdering, LAYOUTS, sortingBy, SORTS, type Filters } from './view';

  const ON_EVERY_CARD: LibrarySort[] = ['title', 'author', 'platform', 'duration_seconds', 'view_count'];

  let { list, filters }: { list: PagedList<LibraryVideo>; filters: Filters } = $props();

  const { sort, order } = $derived(getOrdering());
  const lastLine = $derived(ON_EVERY_CARD.includes(sort) ? 'first_ingested_at' : sort);
  const Arrow = $derived(order === 'asc' ? ArrowUp : ArrowDown);

  // The ticks survive paging and sorting. A new filter clears them, since it could hide ticked videos.
  const ticked = new SvelteMap<string, LibraryVideo>();
  const filterKey = $derived(JSON.stringify(filters));
  $effect(() => {
    void filterKey;
    return () => ticked.clear();
  });
  const shown = $derived(list.data?.items ?? []);
  const tickedHere = $derived(shown.filter(({ asset_key }) => ticked.has(asset_key)).length);
  function setTicks(videos: LibraryVideo[], isOn: boolean) {
    for (const video of videos) {
      if (isOn) ticked.set(video.asset_key, video);
      else ticked.delete(video.asset_key);
    }
  }
  let blocking = $state.raw<LibraryVideo[]>();
</script>

{#snippet checkbox(video: LibraryVideo)}
  <label class="tick">
    <input
      type="checkbox"
      aria-label={library.tick({ name: video.title || video.asset_key })}
      disabled={list.outdated}
      bind:checked={() => ticked.has(video.asset_key), (isOn) => setTicks([video], isOn)}
    />
  </label>
{/snippet}

<Card title={library.videos()} flush>
  {#snippet actions()}
    {#if can('operate') && shown.length > 0}
      <label class="row small page">
        <input
          type="checkbox"
          disabled={list.outdated}
          indeterminate={tickedHere > 0 && tickedHere < shown.length}
          bind:checked={() => tickedHere === shown.length, (isOn) => setTicks(shown, isOn)}
        />
        {library.tickPage()}
      </label>
    {/if}
    <select
      class="small"
      aria-label={library.sortBy()}
      bind:value={() => sort, (field) => void setParams(sortingBy(field))}
    >
      {#each SORTS as field (field)}<option value={field}>
          {library.sortedBy({ name: fieldNames[field]() })}
        </option>{/each}
    </select>
    <Button variant="quiet" onclick={() => setParams(sortingBy(sort))}>
      <Arrow size={14} aria-hidden="true" /><span class="small">{library[order]()}</span>
    </Button>
    <LayoutChoice values={LAYOUTS} />
  {/snippet}
  <Loaded resource={list} height={480}>
    {#snippet children({ items })}
      {const tick = $derived(can('operate') ? checkbox : undefined)}
      {#if items.length === 0}
        {#if !list.outdated}<NoVideos {filters} />{/if}
      {:else if getChoice('layout', LAYOUTS) === 'table'}
        <LibraryTable {items} {tick} />
      {:else}
        <VideoGrid
          label={library.videos()}
          {items}
          key={(video) => video.asset_key}
          href={(video) => libraryVideoPath(video.asset_key)}
          corner={tick}
        >
          {#snippet more(video)}
            <div class="muted last">
              {fieldNames[lastLine]()} <span>{fieldText(video, lastLine) ?? DASH}</span>
            </div>
          {/snippet}
        </VideoGrid>
      {/if}
    {/snippet}
  </Loaded>
  <Pager {list} />
</Card>

{#if ticked.size > 0}
  <div class="card row selection" role="group" aria-label={library.selection()}>
    <strong>{library.ticked({ count: ticked.size })}</strong>
    {#if ticked.size > tickedHere}
      <span class="small muted">{library.tickedElsewhere({ count: ticked.size - tickedHere })}</span>
    {/if}
    <Button variant="quiet" onclick={() => ticked.clear()}>{library.untick()}</Button>
    <Button variant="danger" onclick={() => (blocking = [...ticked.values()])}>{library.block()}</Button>
  </div>
{/if}
{#if blocking}
  <BlockDialog videos={blocking} ondone={() => ticked.clear()} onclose={() => (blocking = undefined)} />
{/if}

<style>
  select {
    border-color: var(--border);
  }
  .page {
    gap: 4px;
    margin-right: 8px;
  }
  .tick {
    display: flex;
    flex: none;
    margin: -8px;
    padding: 8px;
    cursor: pointer;
  }
  input {
    width: 16px;
    height: 16px;
    margin: 0;
    accent-color: var(--accent);
  }
  .last {
    font-size: 0.75rem;
    overflow-wrap: anywhere;
  }
  .last span {
    display: inline-block;
  }
  .selection {
    position: sticky;
    bottom: 16px;
    z-index: 4;
    justify-self: center;
    padding: 8px 10px 8px 16px;
    box-shadow: var(--shadow-raised);
  }
</style>
