<!-- @component Saves the editor's text, and manages the saved query that the address names. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { SavedQuery } from '$core/contracts/sql';
  import { Action } from '$lib/api/action.svelte';
  import { api, hasStatus } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import { Resource } from '$lib/api/resource.svelte';
  import { sql } from '$lib/messages/sql';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import { getParam, setParams } from '$lib/url-state';
  import type { QueryText } from './query-text.svelte';
  import SaveDialog from './SaveDialog.svelte';

  let { query }: { query: QueryText } = $props();
  let dialog = $state.raw<{ existing?: SavedQuery }>();

  const action = new Action();
  const id = $derived(getParam('saved'));
  const resource = new Resource(
    () => (id ? api.endpoint('/sql/saved-queries/{saved_query_id}', { path: { saved_query_id: id } }) : null),
    { refreshMs: false },
  );
  const saved = $derived(resource.data?.saved_query_id === id ? resource.data : undefined);
  const text = $derived(query.text.trim());

  // A link to a query that is too long for an address brings only its id.
  $effect(() => {
    if (saved) untrack(() => (query.text ||= saved.query));
  });

  const overwrite = ({ saved_query_id }: SavedQuery) =>
    action.run({
      call: () => api.patch('/sql/saved-queries/{saved_query_id}', { path: { saved_query_id }, body: { query: text } }),
      done: ({ name }) => sql.wasSaved({ name }),
    });

  const remove = ({ saved_query_id, name }: SavedQuery) =>
    action.run({
      confirm: { title: sql.deleteTitle({ name }), effect: sql.deleteEffect(), verb: sql.delete(), danger: true },
      async call() {
        await api.delete('/sql/saved-queries/{saved_query_id}', { path: { saved_query_id } });
        await setParams({ saved: undefined }, { replaceState: true });
      },
      done: () => sql.wasDeleted({ name }),
    });
</script>

<div class="row controls">
  {#if saved}
    <strong class="truncate">{saved.name}</strong>
    {#if saved.query !== text}<Badge tone="warn">{sql.unsaved()}</Badge>{/if}
    {#if saved.can_change}
      <Button variant="quiet" onclick={() => (dialog = { existing: saved })}>{sql.edit()}</Button>
      <Button variant="quiet" onclick={() => remove(saved)}>{sql.delete()}</Button>
      <Button busy={action.busy} disabled={!text || saved.query === text} onclick={() => overwrite(saved)}>
        {sql.save()}
      </Button>
    {/if}
  {:else if id && resource.error}
    <span class="small muted">{hasStatus(resource.error, 404) ? sql.savedGone() : describeError(resource.error)}</span>
  {/if}
  <Button disabled={!text} onclick={() => (dialog = {})}>{saved ? sql.saveAs() : sql.save()}</Button>
</div>

{#if dialog}<SaveDialog {text} existing={dialog.existing} onclose={() => (dialog = undefined)} />{/if}

<style>
  .controls {
    min-width: 0;
  }
  strong {
    max-width: 14rem;
    font-weight: 500;
  }
</style>
