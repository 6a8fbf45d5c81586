<script lang="ts">
  import { common } from '$lib/messages/common';
  import Badge from '$lib/ui/Badge.svelte';

  let { of }: { of: { is_sample: boolean } } = $props();
</script>

{#if of.is_sample}<Badge tone="warn">{common.sample()}</Badge>{/if}
