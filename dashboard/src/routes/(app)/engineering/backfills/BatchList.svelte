<script lang="ts">
  import type { Backfill } from '$core/contracts/backfills';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatCount, formatTime } from '$lib/i18n/format';
  import { backfills, backfillStatuses } from '$lib/messages/backfills';
  import { engineering } from '$lib/messages/engineering';
  import { actorName, terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { getParam, setParams } from '$lib/url-state';
  import BatchDialog from './BatchDialog.svelte';
  import UndoDialog from './UndoDialog.svelte';

  const TONES = { loading: 'accent', loaded: 'good', undoing: 'warn', undone: 'neutral' } as const;

  const list = new PagedList('batches', (query) => api.endpoint('/backfills', { query }));
  const shown = $derived(getParam('batch'));
  let undoing = $state.raw<Backfill>();

  // Passing the page token keeps the list on its current page.
  const show = (batch?: string) => setParams({ batch, batches_page: getParam('batches_page') });
</script>

<ListPanel title={backfills.batches()} {list} key={(batch) => batch.batch_id} empty={backfills.noBatches()}>
  {#snippet actions()}<Freshness resource={list} />{/snippet}
  {#snippet head()}
    <th>{backfills.created()}</th>
    <th>{terms.status()}</th>
    <th>{engineering.reason()}</th>
    <th>{backfills.file()}</th>
    <th>{engineering.actor()}</th>
    <th class="number">{backfills.reports()}</th>
    <th class="number">{backfills.held()}</th>
    <th class="number">{backfills.revisedDays()}</th>
    <th><span class="visually-hidden">{engineering.actions()}</span></th>
  {/snippet}
  {#snippet row(batch)}
    <td>{formatTime(batch.created_at)}</td>
    <td><Badge tone={TONES[batch.status]}>{backfillStatuses[batch.status]()}</Badge></td>
    <td class="text">{batch.reason ?? DASH}</td>
    <td class="text">{batch.file_name ?? DASH}</td>
    <td>{actorName(batch.actor)}</td>
    <td class="number">{formatCount(batch.accepted_count)}</td>
    <td class="number">{formatCount(batch.held_count)}</td>
    <td class="number">{formatCount(batch.revised_day_count)}</td>
    <td>
      <Button variant="quiet" onclick={() => show(batch.batch_id)}>{backfills.details()}</Button>
      {#if batch.status === 'loaded' || batch.status === 'loading'}
        <Button variant="quiet" onclick={() => (undoing = batch)}>{backfills.undo()}</Button>
      {/if}
    </td>
  {/snippet}
</ListPanel>

{#if shown}<BatchDialog id={shown} onclose={() => show()} />{/if}
{#if undoing}<UndoDialog batch={undoing} onclose={() => (undoing = undefined)} />{/if}
