<script lang="ts">
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatDay, formatRate, formatTime } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { common } from '$lib/messages/common';
  import { daily, revisionCauses } from '$lib/messages/daily';
  import { stages } from '$lib/messages/funnel';
  import { defaultNotes } from '$lib/messages/queues';
  import { actorName, terms } from '$lib/messages/vocabulary';
  import { FUNNEL_STEPS } from '$lib/packages/funnel-steps';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Count from '$lib/ui/Count.svelte';
  import Dialog from '$lib/ui/Dialog.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';

  let { packageId, day, onclose }: { packageId: string; day: string; onclose: () => void } = $props();
  const list = new PagedList('revisions', (page) =>
    api.endpoint('/strategy-packages/{package_id}/revisions', {
      path: { package_id: packageId },
      query: { ...page, from: day, to: day },
    }),
  );
</script>

<Dialog title={daily.revisions({ day: formatDay(day) })} {onclose}>
  <Loaded resource={list}>
    {#snippet children({ items })}
      <div class="stack">
        <p class="muted">{items.length > 0 ? daily.revisionsHint() : daily.noRevisions()}</p>
        {#each items as { revision_number, cause, reason, actor, created_at, before, after } (revision_number)}
          <article class="small">
            <p class="row">
              <Badge tone="accent">{revisionCauses[cause]()}</Badge>
              <span class="muted">{actorName(actor)} · {formatTime(created_at)}</span>
            </p>
            {#if reason !== cause}<p>{wordFor(defaultNotes, reason)}</p>{/if}
            <table>
              <thead class="muted">
                <tr><th>{daily.figure()}</th><th>{daily.beforeRevision()}</th><th>{daily.afterRevision()}</th></tr>
              </thead>
              <tbody>
                {#each FUNNEL_STEPS as { stage } (stage)}
                  <tr>
                    <th scope="row">{stages[stage]()}</th>
                    <td><Count value={before[stage]} /></td>
                    <td class={{ changed: before[stage] !== after[stage] }}><Count value={after[stage]} /></td>
                  </tr>
                {/each}
                <tr>
                  <th scope="row">{terms.ingestRate()}</th>
                  <td>{formatRate(before.ingest_rate)}</td>
                  <td class={{ changed: before.ingest_rate !== after.ingest_rate }}>{formatRate(after.ingest_rate)}</td>
                </tr>
              </tbody>
            </table>
          </article>
        {/each}
      </div>
    {/snippet}
  </Loaded>
  <div class="row actions">
    {#if list.hasPrevious}<Button onclick={() => list.previous()}>{common.previous()}</Button>{/if}
    {#if list.hasNext}<Button onclick={() => list.next()}>{common.next()}</Button>{/if}
    <Button onclick={onclose}>{daily.close()}</Button>
  </div>
</Dialog>

<style>
  article {
    display: grid;
    gap: 6px;
  }
  table {
    border-collapse: collapse;
  }
  th,
  td {
    padding: 4px 0;
    border-bottom: 1px solid var(--border);
    font-weight: 400;
    text-align: right;
  }
  th:first-child {
    text-align: left;
  }
  .changed {
    color: var(--accent);
    font-weight: 600;
  }
  .actions {
    justify-content: end;
  }
</style>
