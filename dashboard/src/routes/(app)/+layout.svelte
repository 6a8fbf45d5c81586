<script lang="ts">
  import AppShell from '$lib/shell/AppShell.svelte';

  let { data, children } = $props();
</script>

<AppShell session={data.session}>{@render children()}</AppShell>
