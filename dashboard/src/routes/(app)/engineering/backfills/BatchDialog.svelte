<script lang="ts">
  import type { Backfill } from '$core/contracts/backfills';
  import type { Queue } from '$core/contracts/queues';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { DASH, formatCount, formatTime } from '$lib/i18n/format';
  import { backfills, backfillStatuses } from '$lib/messages/backfills';
  import { engineering } from '$lib/messages/engineering';
  import { actorName, terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import LongTable from '../LongTable.svelte';
  import PackageName from '../PackageName.svelte';

  let { id, onclose }: { id: string; onclose: () => void } = $props();
  const batch = new Resource(() => api.endpoint('/backfills/{batch_id}', { path: { batch_id: id } }), {
    refreshMs: 10_000,
  });
  const isUndone = $derived(batch.data?.status === 'undone');
  const related: ('revisions' | Queue)[] = $derived(
    batch.data?.held_count || isUndone ? ['revisions', 'quality', 'unassigned'] : ['revisions'],
  );

  const act = (actor: string | null, time: string, reason: string | null) =>
    [actor && actorName(actor), formatTime(time), reason].filter(Boolean).join(' · ');

  function factsOf({ actor, created_at, reason, undone_at, ...rest }: Backfill) {
    const facts: [string, string][] = [
      [backfills.file(), rest.file_name ?? DASH],
      [backfills.created(), act(actor, created_at, reason)],
    ];
    if (undone_at) facts.push([backfillStatuses.undone(), act(rest.undone_by, undone_at, rest.undo_reason)]);
    return facts;
  }
</script>

<Dialog title={backfills.details()} wide {onclose}>
  <Loaded resource={batch}>
    {#snippet children(data)}
      <div class="stack">
        <Facts facts={factsOf(data)} />
        {#if data.days.length > 0}
          <div class="card">
            <LongTable label={backfills.days()} rows={data.days} size={10}>
              {#snippet head()}
                <th>{engineering.day()}</th>
                <th>{terms.package()}</th>
                <th class="number">{engineering.runs()}</th>
              {/snippet}
              {#snippet row(day)}
                <td>
                  {day.business_day}
                  {#if day.is_revised}<Badge tone="accent">{backfills.revised()}</Badge>{/if}
                </td>
                <td class="text"><PackageName id={day.package_id} /></td>
                <td class="number">{formatCount(day.run_count)}</td>
              {/snippet}
            </LongTable>
          </div>
        {/if}
      </div>
    {/snippet}
  </Loaded>
  <div class="row" style:justify-content="end">
    {#each related as tab (tab)}
      {const status = $derived(isUndone && tab !== 'revisions' ? '&status=undone' : '')}
      <Button href="/engineering/{tab}?batch_id={encodeURIComponent(id)}{status}">{engineering[tab]()}</Button>
    {/each}
    <Button onclick={onclose}>{engineering.close()}</Button>
  </div>
</Dialog>
