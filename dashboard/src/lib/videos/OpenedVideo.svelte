<!-- @component A video that the URL names and the list does not show, as when later runs have pushed it off the page. -->
<script lang="ts">
  import { api } from '$lib/api/client';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { daily } from '$lib/messages/daily';
  import { videos } from '$lib/messages/videos';
  import Button from '$lib/ui/Button.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import { toggleOpen } from '$lib/url-state';
  import { parseVideoKey } from './video-paths';
  import VideoOrigin from './VideoOrigin.svelte';
  import VideoSteps from './VideoSteps.svelte';

  let { key }: { key: string } = $props();
  const resource = new Resource(
    () => api.endpoint('/task-runs/{run_id}/videos/{candidate_id}', { path: parseVideoKey(key) }),
    DRILL_DOWN,
  );
</script>

<Panel title={resource.data?.title || videos.opened()} hint={videos.notInList()} {resource}>
  {#snippet actions()}
    <Button variant="quiet" onclick={() => toggleOpen('video', key)}>{daily.close()}</Button>
  {/snippet}
  {#snippet children(video)}
    <div class="stack">
      <div class="small"><VideoOrigin {video} /></div>
      <VideoSteps {video} />
    </div>
  {/snippet}
</Panel>
