<!-- @component A figure before and after; once, when it stays the same. -->
<script lang="ts">
  import Count from '$lib/ui/Count.svelte';

  let { before, after }: { before: number | null; after: number | null } = $props();
</script>

<span class="muted"><Count value={before} /></span>
{#if before !== after}→ <strong><Count value={after} /></strong>{/if}
