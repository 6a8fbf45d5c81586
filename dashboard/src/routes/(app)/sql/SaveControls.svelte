<!-- @component Saves the query with its values and chart, and manages the saved query that the address names. -->
<script lang="ts">
  import { rangeEndsOf } from '$core/sql-range';
  import type { SavedQuery } from '$core/contracts/sql';
  import { Action } from '$lib/api/action.svelte';
  import { api, hasStatus } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import PinButton from '$lib/boards/PinButton.svelte';
  import { sql } from '$lib/messages/sql';
  import SubscribeToQuery from '$lib/subscriptions/SubscribeToQuery.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import { setParams } from '$lib/url-state';
  import type { OpenQuery } from './open-query.svelte';
  import SaveDialog from './SaveDialog.svelte';

  let { query }: { query: OpenQuery } = $props();
  let dialog = $state.raw<{ existing?: SavedQuery }>();

  const action = new Action();
  const { saved, savedId, savedResource, fields } = $derived(query);
  // A board and a digest set the days themselves.
  const isChanged = $derived(query.differsFromSaved(rangeEndsOf(fields.query)));
  const cannotSave = $derived(!fields.query || query.hasWrongValue);

  const overwrite = ({ saved_query_id }: SavedQuery) =>
    action.run({
      call: () => api.patch('/sql/saved-queries/{saved_query_id}', { path: { saved_query_id }, body: fields }),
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
    {#if query.isUnsaved}<Badge tone="warn">{sql.unsaved()}</Badge>{/if}
    <div class="row uses">
      {#if !isChanged}<SubscribeToQuery saved_query_id={saved.saved_query_id} />{/if}
      <PinButton savedQuery={saved} {isChanged} />
    </div>
    {#if saved.can_change}
      <Button variant="quiet" onclick={() => (dialog = { existing: saved })}>{sql.edit()}</Button>
      <Button variant="quiet" disabled={action.busy} onclick={() => remove(saved)}>{sql.delete()}</Button>
      <Button busy={action.busy} disabled={cannotSave || !query.isUnsaved} onclick={() => overwrite(saved)}>
        {sql.save()}
      </Button>
    {/if}
  {:else if savedId && savedResource.error}
    <span class="small muted">
      {hasStatus(savedResource.error, 404) ? sql.savedGone() : describeError(savedResource.error)}
    </span>
  {/if}
  <Button disabled={cannotSave} onclick={() => (dialog = {})}>{saved ? sql.saveAs() : sql.save()}</Button>
</div>

{#if dialog}<SaveDialog content={fields} existing={dialog.existing} onclose={() => (dialog = undefined)} />{/if}

<style>
  .controls {
    min-width: 0;
  }
  .uses {
    display: contents;
  }
  strong {
    max-width: 14rem;
    font-weight: 500;
  }
</style>
