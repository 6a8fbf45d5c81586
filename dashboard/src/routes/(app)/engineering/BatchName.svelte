<!-- @component What people know a backfill by, for an answer that gives only its id. -->
<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { batchName } from './batch-name';

  let { id }: { id: string } = $props();
  const batch = new Resource(() => api.endpoint('/backfills/{batch_id}', { path: { batch_id: id } }), {
    refreshMs: false,
  });
</script>

{#if batch.error}<code>{id}</code>{:else if batch.data}{batchName(batch.data)}{/if}
