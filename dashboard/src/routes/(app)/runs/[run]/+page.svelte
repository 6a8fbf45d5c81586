<script lang="ts">
  import { page } from '$app/state';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { oneRun as text } from '$lib/messages/run-list';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import RunRecord from './RunRecord.svelte';

  const found = new Resource(() => api.endpoint('/runs', { query: { run_id: page.params.run } }));
</script>

<Loaded resource={found} height={300}>
  {#snippet children({ items: [run] })}
    {#if run}<RunRecord {run} />{:else}<div class="card"><Empty title={text.notFound()} /></div>{/if}
  {/snippet}
</Loaded>
