<!-- @component Offers to reload a list that holds still, once its page would have other videos. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { LibraryVideo } from '$core/contracts/library';
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import { library } from '$lib/messages/library';
  import Button from '$lib/ui/Button.svelte';

  type List = PagedList<LibraryVideo>;
  let { list, latest }: { list: List; latest: List } = $props();

  const keysOf = ({ data }: List) => data?.items.map(({ asset_key }) => asset_key) ?? [];
  const shown = $derived(keysOf(list));
  const due = $derived(keysOf(latest));
  const isLater = $derived(!latest.outdated && (latest.loadedAt ?? 0) > (list.loadedAt ?? 0));
  const hasChanged = $derived(isLater && (due.join() !== shown.join() || latest.hasNext !== list.hasNext));
  const count = $derived(due.filter((key) => !shown.includes(key)).length);

  // An empty list has nothing that could move.
  $effect(() => {
    if (hasChanged && shown.length === 0) untrack(() => void list.refresh());
  });
</script>

<div role="status">
  {#if hasChanged && shown.length > 0}
    <Button variant="primary" onclick={() => list.refresh()}>
      {count > 0 ? library.showNew({ count }) : library.showChanged()}
    </Button>
  {/if}
</div>

<style>
  /* It takes no room, or its coming would move the list. */
  div {
    position: sticky;
    top: 32px;
    z-index: 4;
    display: flex;
    align-items: center;
    justify-content: center;
    height: 0;
  }
</style>
