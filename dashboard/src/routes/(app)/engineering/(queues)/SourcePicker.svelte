<!-- @component Chooses one Query or account of any package. A new search drops the choice, so it is always in view. -->
<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { engineering } from '$lib/messages/engineering';
  import { queues } from '$lib/messages/queues';
  import { platforms, sourceTypes } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';

  const SHOWN = 20;
  const TYPING_PAUSE_MS = 250;

  let { value = $bindable() }: { value: string | undefined } = $props();
  let typed = $state('');
  let keyword = $state('');

  const found = new Resource(() => api.endpoint('/sources', { query: { keyword, page_size: SHOWN } }), {
    refreshMs: false,
  });

  $effect(() => {
    const next = typed.trim();
    const timer = setTimeout(() => (keyword = next), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });
  $effect(() => {
    if (!found.data?.items.some(({ source_id }) => source_id === value)) value = undefined;
  });
</script>

<Field label={queues.findSource()} type="search" maxlength={500} bind:value={typed} />
<Loaded resource={found}>
  {#snippet children({ items, next_page_token })}
    <div role="radiogroup" aria-label={queues.source()} class="small">
      {#each items as source (source.source_id)}
        <label>
          <input type="radio" name="source" value={source.source_id} bind:group={value} />
          <span>
            {source.source_type === 'query' ? source.query_text : source.account_name}
            <SampleBadge of={source} /><br />
            <span class="muted">
              {source.package_name} · {platforms[source.platform]()} · {sourceTypes[source.source_type]()}
            </span>
          </span>
        </label>
      {:else}
        <p class="muted">{engineering.noMatch()}</p>
      {/each}
      {#if next_page_token}<p class="muted">{queues.moreSources()}</p>{/if}
    </div>
  {/snippet}
</Loaded>

<style>
  div {
    height: 14rem;
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-small);
  }
  label,
  p {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 6px 10px;
    overflow-wrap: anywhere;
  }
  label:hover,
  label:has(:checked) {
    background: var(--accent-soft);
  }
</style>
