<script lang="ts">
  let { title }: { title: string } = $props();
</script>

<svelte:head><title>{title} · crawlbook</title></svelte:head>
