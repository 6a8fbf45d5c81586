<!-- @component An address from outside. Only http(s) becomes a link; anything else stays text. -->
<script lang="ts">
  import { isWebUrl } from '$lib/paths';

  let { url, label }: { url: string; label?: string } = $props();
</script>

{#if isWebUrl(url)}<a href={url} target="_blank" rel="noopener noreferrer">{label ?? url}</a>{:else}{label ?? url}{/if}
