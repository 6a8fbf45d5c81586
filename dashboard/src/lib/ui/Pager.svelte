<!-- @component The buttons that turn a list's pages, when it has more than one. -->
<script lang="ts">
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import PageButtons from './PageButtons.svelte';

  let { list }: { list: PagedList<unknown> } = $props();

  // The buttons are under the list, so the reader would otherwise land on the new page's last rows.
  async function turn(direction: 'previous' | 'next', holder?: HTMLElement | null) {
    await list[direction]();
    if (holder && holder.getBoundingClientRect().top < 0) holder.scrollIntoView();
  }
</script>

<PageButtons hasPrevious={list.hasPrevious} hasNext={list.hasNext} onturn={turn} />
