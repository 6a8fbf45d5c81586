<!-- @component The library's videos, with headings that sort. The field that they are sorted by always has a column. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { LibrarySort, LibraryVideo } from '$core/contracts/library';
  import { DASH } from '$lib/i18n/format';
  import { library } from '$lib/messages/library';
  import { fieldNames } from '$lib/messages/video-fields';
  import { videos } from '$lib/messages/videos';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import SortHead from '$lib/ui/SortHead.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { fieldText } from '$lib/videos/field-text';
  import Thumbnail from '$lib/videos/Thumbnail.svelte';
  import { libraryVideoPath } from '$lib/videos/video-paths';
  import { getOrdering, NUMBER_FILTERS, sortingBy } from './view';

  const COLUMNS: LibrarySort[] = [
    'author',
    'platform',
    'duration_seconds',
    'view_count',
    'like_count',
    'height',
    'media_bytes',
    'language',
    'published_at',
    'first_ingested_at',
  ];

  let { items, tick }: { items: LibraryVideo[]; tick?: Snippet<[LibraryVideo]> } = $props();

  const { sort, order } = $derived(getOrdering());
  const columns = $derived(sort === 'title' || COLUMNS.includes(sort) ? COLUMNS : [sort, ...COLUMNS]);
  const isNumber = (field: LibrarySort) => NUMBER_FILTERS.some((name) => name === field);
</script>

{#snippet heading(field: LibrarySort)}
  <SortHead
    label={fieldNames[field]()}
    isNumber={isNumber(field)}
    order={field === sort ? order : undefined}
    next={sortingBy(field)}
  />
{/snippet}

<Table label={library.videos()} rows={items} key={(video) => video.asset_key}>
  {#snippet head()}
    {@render heading('title')}
    {#each columns as field (field)}{@render heading(field)}{/each}
  {/snippet}
  {#snippet row(video)}
    <td class="text">
      <div class="video">
        {@render tick?.(video)}
        <span class="picture"><Thumbnail {video} /></span>
        <div>
          <a class="title" href={libraryVideoPath(video.asset_key)} title={video.title}>
            {video.title || videos.untitled()}
          </a>
          <SampleBadge of={video} />
        </div>
      </div>
    </td>
    {#each columns as field (field)}
      <td class={{ number: isNumber(field), text: field === 'author' || field === 'author_id' }}>
        {fieldText(video, field) ?? DASH}
      </td>
    {/each}
  {/snippet}
</Table>

<style>
  .video {
    display: flex;
    align-items: center;
    gap: 10px;
    min-width: 18rem;
  }
  .picture {
    flex: 0 0 4.5rem;
  }
  .title {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    overflow: hidden;
    font-weight: 500;
  }
  @media (width < 640px) {
    .picture {
      display: none;
    }
  }
</style>
