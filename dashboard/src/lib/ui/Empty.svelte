<script lang="ts">
  import type { Snippet } from 'svelte';

  let { title, hint, children }: { title: string; hint?: string; children?: Snippet } = $props();
</script>

<div>
  <strong>{title}</strong>
  {#if hint}<p class="muted">{hint}</p>{/if}
  {@render children?.()}
</div>

<style>
  div {
    display: grid;
    justify-items: center;
    gap: 10px;
    padding: 44px var(--inset);
    text-align: center;
  }
  strong {
    font-size: 0.9375rem;
    font-weight: 600;
  }
  p {
    max-width: 30rem;
  }
</style>
