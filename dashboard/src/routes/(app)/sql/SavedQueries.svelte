<script lang="ts">
  import type { SavedQuery } from '$core/contracts/sql';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { sql } from '$lib/messages/sql';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import { getParam } from '$lib/url-state';
  import Entry from './Entry.svelte';

  let { onopen }: { onopen: (saved: SavedQuery) => void } = $props();
  const list = new PagedList('saved', (query) => api.endpoint('/sql/saved-queries', { query }));
</script>

<Loaded resource={list}>
  {#snippet children({ items })}
    {#each items as saved (saved.saved_query_id)}
      <Entry aria-current={saved.saved_query_id === getParam('saved')} onclick={() => onopen(saved)}>
        <span>
          {saved.name}
          {#if saved.is_shared}<Badge tone="accent">{sql.shared()}</Badge>{/if}
        </span>
        <span class="small">{saved.description}</span>
        <span class="small muted">{saved.owner} · {formatTime(saved.updated_at)}</span>
      </Entry>
    {:else}
      <Empty title={sql.noneSaved()} />
    {/each}
  {/snippet}
</Loaded>
{#if list.hasPrevious || list.hasNext}
  <div class="row spread">
    <Button disabled={!list.hasPrevious} onclick={() => list.previous()}>{common.previous()}</Button>
    <Button disabled={!list.hasNext} onclick={() => list.next()}>{common.next()}</Button>
  </div>
{/if}
