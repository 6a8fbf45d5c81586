<!-- @component A tile's SQL or, before it is pinned again, the SQL that it would then hold. -->
<script lang="ts">
  import type { PinnedQuery, SqlTile, Tile } from '$core/contracts/boards';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { boards } from '$lib/messages/boards';
  import { actorName } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';

  interface Props {
    path: { board_id: string; tile_id: string };
    tile: Tile;
    pinned: SqlTile;
    name: string;
    repins: boolean;
    onclose: () => void;
  }
  let { path, tile, pinned, name, repins, onclose }: Props = $props();

  const { saved_query_id } = $derived(pinned);
  const saved = new Resource(
    () =>
      repins && saved_query_id
        ? api.endpoint('/sql/saved-queries/{saved_query_id}', { path: { saved_query_id } })
        : null,
    ON_DEMAND,
  );

  async function repin() {
    // Nothing is pinned before it has been shown.
    if (saved_query_id && !saved.data) throw new Error(boards.notShownYet());
    const query = { query_updated_at: saved.data?.updated_at };
    try {
      await api.post('/boards/{board_id}/tiles/{tile_id}/repin', { path, query });
    } catch (error) {
      await saved.refresh();
      throw error;
    }
  }
</script>

{#snippet statement(query: string | null, parameters: PinnedQuery['parameters'])}
  <div class="stack">
    <pre><code>{query}</code></pre>
    {#each Object.entries(parameters) as [parameter, value] (parameter)}
      <p><code>{parameter} = {JSON.stringify(value)}</code></p>
    {/each}
  </div>
{/snippet}

{#if repins}
  <FormDialog title={boards.repinTitle({ name })} verb={boards.repin()} save={repin} {onclose}>
    <p>{boards.repinEffect()}</p>
    {#if saved_query_id}
      <Loaded resource={saved}>
        {#snippet children({ query, parameters })}{@render statement(query, parameters)}{/snippet}
      </Loaded>
    {:else}
      {@render statement(pinned.query, pinned.parameters)}
    {/if}
  </FormDialog>
{:else}
  <Dialog wide title={name} {onclose}>
    {@render statement(pinned.query, pinned.parameters)}
    <div class="row spread">
      <span class="small muted">
        {boards.pinnedBy({ name: actorName(tile.pinned_by), time: formatTime(tile.pinned_at) })}
      </span>
      <Button onclick={onclose}>{boards.close()}</Button>
    </div>
  </Dialog>
{/if}

<style>
  pre {
    margin: 0;
    padding: 12px;
    border-radius: var(--radius-small);
    background: var(--subtle);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
