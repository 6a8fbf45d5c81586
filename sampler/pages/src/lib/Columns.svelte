<!-- @component Two things side by side, or one over the other on a narrow screen. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<div class="stack">{@render children()}</div>

<style>
  @media (width >= 860px) {
    div {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
</style>
