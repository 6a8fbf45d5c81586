<script lang="ts">
  import { afterNavigate } from '$app/navigation';
  import { library } from '$lib/messages/library';
  import VideoRecord from './VideoRecord.svelte';

  let { params } = $props();

  // The way back keeps the search, filters and page that led here.
  let back = $state('/library');
  afterNavigate(({ from }) => {
    if (from?.url?.pathname === '/library') back = `/library${from.url.search}`;
  });
</script>

<div class="small"><a href={back}>← {library.title()}</a></div>
{#key params.key}<VideoRecord assetKey={params.key} />{/key}
