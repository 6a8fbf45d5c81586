<!-- @component The buttons that turn a list's pages, when it has more than one. -->
<script lang="ts">
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import { common } from '$lib/messages/common';
  import Button from './Button.svelte';

  let { list }: { list: PagedList<unknown> } = $props();
  let buttons = $state<HTMLElement>();

  // The buttons are under the list, so the reader would otherwise land on the new page's last rows.
  async function turn(direction: 'previous' | 'next') {
    const holder = buttons?.parentElement;
    await list[direction]();
    if (holder && holder.getBoundingClientRect().top < 0) holder.scrollIntoView();
  }
</script>

{#if list.hasPrevious || list.hasNext}
  <div class="row" bind:this={buttons}>
    <Button disabled={!list.hasPrevious} onclick={() => turn('previous')}>{common.previous()}</Button>
    <Button disabled={!list.hasNext} onclick={() => turn('next')}>{common.next()}</Button>
  </div>
{/if}

<style>
  div {
    justify-content: end;
    padding: 10px var(--inset);
    border-top: 1px solid var(--border);
  }
</style>
