<!-- @component Who blocked a video or its author, when and why. -->
<script lang="ts">
  import type { LibraryVideo } from '$core/contracts/library';
  import { authorKeyOf } from '$core/platforms/author-key';
  import { api } from '$lib/api/client';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { videoPage } from '$lib/messages/library';
  import { actorName } from '$lib/messages/vocabulary';
  import Notice from '$lib/ui/Notice.svelte';
  import { searchOf } from '$lib/url-state';

  let { video }: { video: LibraryVideo } = $props();

  const keys = $derived([video.asset_key, video.author_id && authorKeyOf(video.platform, video.author_id)]);
  const searches = [0, 1].map(
    (index) =>
      new Resource(() => {
        const keyword = keys[index];
        return keyword ? api.endpoint('/blocked-videos', { query: { keyword } }) : null;
      }, DRILL_DOWN),
  );
  const blocks = $derived(
    searches.flatMap(({ data }, index) => data?.items.filter(({ block_key }) => block_key === keys[index]) ?? []),
  );
</script>

<Notice tone="warn">
  {videoPage.blockedHint()}
  {#each blocks as { block_id, block_key, kind, reason, created_at, created_by } (block_id)}
    <br />
    {videoPage[`${kind}Block`]({ actor: actorName(created_by), time: formatTime(created_at), reason })}
    <a href="/library/blocked{searchOf({ keyword: block_key })}">{videoPage.seeBlock()}</a>
  {/each}
</Notice>
