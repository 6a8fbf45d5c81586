<!-- @component A video's thumbnail or a placeholder, in a 16:9 box as wide as its parent. It needs a title beside it. -->
<script lang="ts">
  import Film from '@lucide/svelte/icons/film';
  import type { VideoMedia } from '$core/media';
  import { loadMediaSettings, thumbnailSources } from './media-settings.svelte';

  let { video }: { video: VideoMedia } = $props();
  let failed = $state.raw<string[]>([]);
  const src = $derived(thumbnailSources(video).find((source) => !failed.includes(source)));
  loadMediaSettings();
</script>

<span class="thumbnail">
  {#if src}
    <img {src} alt="" loading="lazy" referrerpolicy="no-referrer" onerror={() => (failed = [...failed, src])} />
  {:else}
    <Film size={24} aria-hidden="true" />
  {/if}
</span>

<style>
  .thumbnail {
    position: relative;
    display: grid;
    place-items: center;
    width: 100%;
    aspect-ratio: 16 / 9;
    overflow: hidden;
    border-radius: var(--radius-small);
    background: var(--subtle);
    color: var(--border-strong);
  }
  img {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
</style>
