<!-- @component An address from outside. Only http(s) becomes a link, and never a sample's address. -->
<script lang="ts">
  import { isSampleUrl } from '$core/platforms/index';
  import { isWebUrl } from '$lib/paths';

  let { url, label }: { url: string; label?: string } = $props();
</script>

{#if isWebUrl(url) && !isSampleUrl(url)}<a href={url} target="_blank" rel="noopener noreferrer">
    {label ?? url}
  </a>{:else}{label ?? url}{/if}
