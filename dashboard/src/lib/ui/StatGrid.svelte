<script lang="ts">
  import type { Snippet } from 'svelte';

  let { columns, children }: { columns: number; children: Snippet } = $props();
</script>

<dl style:--columns={columns}>{@render children()}</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
    overflow: hidden;
  }
  @media (width < 860px) {
    dl {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
  }
</style>
