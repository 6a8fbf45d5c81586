<!-- @component `Freshness` for a resource whose answer does not say when a report last changed the figures. -->
<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';

  let { resource }: { resource?: Resource<unknown> } = $props();
  const age = new Resource(() => api.endpoint('/overview/freshness'));
</script>

<Freshness resource={resource ?? age} updatedAt={age.data?.updated_at} />
