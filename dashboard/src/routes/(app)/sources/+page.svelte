<script lang="ts">
  import { sources } from '$lib/messages/sources';
  import SourceBrowser from '$lib/sources/SourceBrowser.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
</script>

<PageTitle title={sources.searchAll()} />
<div class="stack">
  <div>
    <h1>{sources.searchAll()}</h1>
    <p class="muted">{sources.searchAllHint()}</p>
  </div>
  <SourceBrowser />
</div>
