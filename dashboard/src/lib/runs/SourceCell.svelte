<!-- @component The table cell that says whose run or task a row is. -->
<script lang="ts">
  import type { Run, WaitingTask } from '$core/contracts/runs';
  import { videos } from '$lib/messages/videos';
  import { platforms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import { sourceVideosPath } from '$lib/videos/video-paths';

  let { of }: { of: Run | WaitingTask } = $props();
</script>

<td class="text">
  <a href={sourceVideosPath(of, { view: 'runs', from: undefined })}>{of.source_label}</a>
  <SampleBadge {of} />
  {#if 'is_source_deleted' in of && of.is_source_deleted}<Badge>{videos.deleted()}</Badge>{/if}
  <p class="muted">{of.package_name} · {platforms[of.platform]()} · {videos[of.source_type]()}</p>
</td>
