<script lang="ts">
  import { sources } from '$lib/messages/sources';
  import DataAge from '$lib/monitoring/DataAge.svelte';
  import SourceBrowser from '$lib/sources/SourceBrowser.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
</script>

<PageTitle title={sources.searchAll()} />
<div class="stack">
  <div class="row spread">
    <div>
      <h1>{sources.searchAll()}</h1>
      <p class="muted">{sources.searchAllHint()}</p>
    </div>
    <DataAge />
  </div>
  <SourceBrowser />
</div>
