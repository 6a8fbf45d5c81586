<script lang="ts">
  import type { Snippet } from 'svelte';
  import Root from '$lib/shell/Root.svelte';

  let { children }: { children: Snippet } = $props();
</script>

<Root>{@render children()}</Root>
