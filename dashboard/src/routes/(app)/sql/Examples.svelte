<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { locale } from '$lib/i18n/locale';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Entry from './Entry.svelte';

  let { onopen }: { onopen: (query: string) => void } = $props();
  const examples = new Resource(() => api.endpoint('/sql/examples'), { refreshMs: false });
</script>

<Loaded resource={examples}>
  {#snippet children({ items })}
    {#each items as { example_id, name, query } (example_id)}
      <Entry onclick={() => onopen(query)}>{name[locale.current]}</Entry>
    {/each}
  {/snippet}
</Loaded>
