<!-- @component The source, package and version that fetched a video. A deleted package has no page to lead to. -->
<script lang="ts">
  import type { Video } from '$core/contracts/videos';
  import { videos } from '$lib/messages/videos';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import { sourceVideosPath } from './video-paths';

  let { video }: { video: Video } = $props();
</script>

<div>
  {#if video.is_package_deleted}{video.source_label}{:else}<a href={sourceVideosPath(video)}>
      {video.source_label}
    </a>{/if}
  {#if video.is_source_deleted || video.is_package_deleted}<Badge>{videos.deleted()}</Badge>{/if}
</div>
<div class="muted">{videos[video.source_type]()}</div>
<div class="muted">
  {video.package_name}
  {#if video.version_number !== null}· {videos.version({ number: video.version_number })}{/if}
  <SampleBadge of={video} />
</div>
