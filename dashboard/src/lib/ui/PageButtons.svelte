<!-- @component The footer of a paged table, with `children` before its buttons. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { common } from '$lib/messages/common';
  import Button from './Button.svelte';

  interface Props {
    hasPrevious: boolean;
    hasNext: boolean;
    /** `holder` is the element around the table and this footer. */
    onturn: (direction: 'previous' | 'next', holder?: HTMLElement | null) => void;
    children?: Snippet;
  }
  let { hasPrevious, hasNext, onturn, children }: Props = $props();
  let footer = $state<HTMLElement>();
</script>

{#if hasPrevious || hasNext}
  <div class="row" bind:this={footer}>
    {@render children?.()}
    <Button disabled={!hasPrevious} onclick={() => onturn('previous', footer?.parentElement)}>
      {common.previous()}
    </Button>
    <Button disabled={!hasNext} onclick={() => onturn('next', footer?.parentElement)}>{common.next()}</Button>
  </div>
{/if}

<style>
  div {
    justify-content: end;
    padding: 10px var(--inset);
    border-top: 1px solid var(--border);
  }
</style>
