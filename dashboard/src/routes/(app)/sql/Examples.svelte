<script lang="ts">
  import { Resource } from '$lib/api/resource.svelte';
  import { sqlExamples } from '$lib/api/sql';
  import { locale } from '$lib/i18n/locale';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Entry from './Entry.svelte';

  let { onopen }: { onopen: (query: string) => void } = $props();
  const examples = new Resource(() => sqlExamples, { refreshMs: false });
</script>

<Loaded resource={examples}>
  {#snippet children({ items })}
    {#each items as { example_id, name, query } (example_id)}
      <Entry onclick={() => onopen(query)}>{name[locale.current]}</Entry>
    {/each}
  {/snippet}
</Loaded>
