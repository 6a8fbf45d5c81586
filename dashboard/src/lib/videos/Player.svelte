<!-- @component Plays a video's stored file, or shows its thumbnail and says why it cannot. -->
<script lang="ts">
  import { mediaPath, SAMPLE_THUMBNAIL_REF, type VideoMedia } from '$core/media';
  import { hasStatus, probe } from '$lib/api/client';
  import { addRefusals, describeError } from '$lib/api/describe-error';
  import { common } from '$lib/messages/common';
  import { mediaRefusals, player } from '$lib/messages/media';
  import Button from '$lib/ui/Button.svelte';
  import { loadMediaSettings, thumbnailSources } from './media-settings.svelte';
  import Thumbnail from './Thumbnail.svelte';

  addRefusals(mediaRefusals);
  loadMediaSettings();

  let { video }: { video: VideoMedia } = $props();
  const src = $derived(video.asset_key && video.media_ref ? mediaPath(video.asset_key, 'file') : undefined);
  /** Without an `error` the server has the file, and the browser cannot decode it. */
  let lastFailure = $state.raw<{ src: string; error?: unknown }>();
  const failure = $derived(lastFailure?.src === src ? lastFailure : undefined);

  /** A video element does not tell what the server said, so the server is asked again. */
  async function explain(src: string) {
    const error = await probe(src).catch((error: unknown) => error);
    lastFailure = { src, error };
  }
</script>

<div class="player">
  {#if src && !failure}
    {#key src}
      <!-- svelte-ignore a11y_media_has_caption -->
      <video
        {src}
        poster={thumbnailSources({ ...video, thumbnail_url: null })[0]}
        controls
        playsinline
        preload="metadata"
        aria-label={player.label()}
        onerror={() => explain(src)}
      ></video>
    {/key}
  {:else}
    <Thumbnail {video} />
    <p class="row spread small muted" role="status">
      {#if !failure}
        {video.thumbnail_ref === SAMPLE_THUMBNAIL_REF ? player.sample() : mediaRefusals.MEDIA_NOT_STORED()}
      {:else if failure.error}
        {describeError(failure.error)}
        {#if !hasStatus(failure.error, 404)}
          <Button onclick={() => (lastFailure = undefined)}>{common.retry()}</Button>
        {/if}
      {:else}
        {player.unplayable()}
        <a href={src} download>{player.download()}</a>
      {/if}
    </p>
  {/if}
</div>

<style>
  .player {
    display: grid;
    gap: 8px;
    align-content: start;
  }
  video {
    width: 100%;
    aspect-ratio: 16 / 9;
    border-radius: var(--radius-small);
    background: #000;
  }
</style>
