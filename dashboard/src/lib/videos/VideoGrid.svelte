<script lang="ts" module>
  import type { LibraryVideo } from '$core/contracts/library';
  import type { VideoMedia } from '$core/media';

  export type Shown = VideoMedia &
    Pick<LibraryVideo, 'title' | 'author' | 'platform' | 'duration_seconds' | 'view_count' | 'is_sample'>;
</script>

<!-- @component Videos as cards with thumbnails. -->
<script lang="ts" generics="Item extends Shown">
  import type { Snippet } from 'svelte';
  import { videos } from '$lib/messages/videos';
  import { platforms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { formatDuration, formatViews } from './field-text';
  import Thumbnail from './Thumbnail.svelte';

  interface Props {
    label: string;
    items: Item[];
    key: (item: Item) => string;
    href: (item: Item) => string | undefined;
    /** Lies on the thumbnail, such as a checkbox. */
    corner?: Snippet<[Item]>;
    /** The card's last lines. */
    more: Snippet<[Item]>;
    /** Shown across the grid, under the row of each card for which `isOpen` holds. */
    detail?: Snippet<[Item]>;
    isOpen?: (item: Item) => boolean;
  }
  let { label, items, key, href, corner, more, detail, isOpen }: Props = $props();
</script>

<ul aria-label={label} class={{ roomy: detail }}>
  {#each items as video (key(video))}
    {const address = $derived(href(video))}
    {const open = $derived(Boolean(isOpen?.(video)))}
    <li class={['video', { open }]}>
      <div class="picture">
        <!-- The title is the link for keyboards and screen readers. -->
        <svelte:element this={address ? 'a' : 'div'} href={address} tabindex="-1" aria-hidden="true">
          <Thumbnail {video} />
        </svelte:element>
        {#if corner}<div class="corner">{@render corner(video)}</div>{/if}
        <span class="sample"><SampleBadge of={video} /></span>
        {#if video.duration_seconds !== null}<span class="duration">{formatDuration(video.duration_seconds)}</span>{/if}
      </div>
      <svelte:element
        this={address ? 'a' : 'div'}
        href={address}
        class={['title', { muted: !video.title }]}
        title={video.title}
      >
        {video.title || videos.untitled()}
      </svelte:element>
      {#if video.author}<div class="muted truncate" title={video.author}>{video.author}</div>{/if}
      <div class="muted">
        {platforms[video.platform]()}
        {#if video.view_count !== null}· {formatViews(video.view_count)}{/if}
      </div>
      {@render more(video)}
    </li>
    {#if detail && open}<li class="detail">{@render detail(video)}</li>{/if}
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(13.5rem, 45%), 1fr));
    /* The cards after an opened one fill up its row. */
    grid-auto-flow: dense;
    gap: 22px var(--gap);
    padding: 4px var(--inset) var(--inset);
    font-size: var(--text-small);
    list-style: none;
  }
  .roomy {
    grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr));
  }
  li {
    min-width: 0;
  }
  .picture {
    position: relative;
    margin-bottom: 8px;
    border-radius: var(--radius-small);
  }
  .open .picture,
  .picture:has(:global(:checked)) {
    outline: 3px solid var(--accent);
    outline-offset: 1px;
  }
  .corner,
  .sample,
  .duration {
    position: absolute;
  }
  .corner {
    top: 8px;
    left: 8px;
  }
  .sample {
    top: 6px;
    right: 6px;
    pointer-events: none;
  }
  .duration {
    right: 6px;
    bottom: 6px;
    padding: 0 5px;
    border-radius: 4px;
    background: rgb(0 0 0 / 78%);
    color: #fff;
    font-size: 0.75rem;
    font-weight: 500;
    pointer-events: none;
  }
  .title {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    margin-bottom: 2px;
    overflow: hidden;
    font-size: 0.875rem;
    font-weight: 550;
    line-height: 1.4;
    overflow-wrap: anywhere;
  }
  .title:not(.muted) {
    color: var(--text);
  }
  .detail {
    grid-column: 1 / -1;
    padding: 14px;
    border-radius: var(--radius);
    background: var(--page);
  }
</style>
