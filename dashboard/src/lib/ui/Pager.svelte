<!-- @component The buttons that turn a list's pages, when it has more than one. -->
<script lang="ts">
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import { common } from '$lib/messages/common';
  import Button from './Button.svelte';

  let { list }: { list: PagedList<unknown> } = $props();
</script>

{#if list.hasPrevious || list.hasNext}
  <div class="row">
    <Button disabled={!list.hasPrevious} onclick={() => list.previous()}>{common.previous()}</Button>
    <Button disabled={!list.hasNext} onclick={() => list.next()}>{common.next()}</Button>
  </div>
{/if}

<style>
  div {
    justify-content: end;
    padding: 10px var(--inset);
    border-top: 1px solid var(--border);
  }
</style>
