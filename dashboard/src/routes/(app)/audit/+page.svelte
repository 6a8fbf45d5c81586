<script lang="ts">
  import type { AuditRecord } from '$core/contracts/audit';
  import { auditLog } from '$lib/api/audit';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatTime } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { audit, auditActions } from '$lib/messages/audit';
  import { packageStatuses, terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { packagePath } from '$lib/paths';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import AuditFilters, { getFilters } from './AuditFilters.svelte';
  import { fieldsOf, highlightsOf } from './changes';
  import RecordDialog from './RecordDialog.svelte';

  const MOST_FIELDS = 2;

  // Slowly, because a keyword has no index.
  const list = new PagedList('audit', (query) => auditLog({ ...getFilters(), ...query }), { refreshMs: 30_000 });
  let open = $state.raw<AuditRecord>();
</script>

<PageTitle title={audit.title()} />
<div class="row spread">
  <h1>{audit.title()}</h1>
  <Freshness resource={list} />
</div>
<AuditFilters />
<ListPanel title={audit.title()} hideTitle {list} key={(record) => record.audit_id} empty={audit.none()}>
  {#snippet head()}
    <th>{audit.time()}</th>
    <th>{audit.action()}</th>
    <th>{audit.actor()}</th>
    <th>{terms.package()}</th>
    <th>{audit.change()}</th>
    <th><span class="visually-hidden">{audit.details()}</span></th>
  {/snippet}
  {#snippet row(record)}
    {const highlights = $derived(highlightsOf(fieldsOf(record)))}
    <td class="muted">{formatTime(record.created_at)}</td>
    <td><strong>{wordFor(auditActions, record.action)}</strong></td>
    <td>{record.actor}</td>
    <td class="text">
      {#if record.package_id === null}
        <span class="muted">{DASH}</span>
      {:else if record.is_package_deleted}
        {record.package_name} <Badge>{packageStatuses.deleted()}</Badge>
      {:else}
        <a href={packagePath(record.package_id)}>{record.package_name ?? record.package_id}</a>
      {/if}
      <SampleBadge of={record} />
    </td>
    <td>
      {#each highlights.slice(0, MOST_FIELDS) as { path, label, before, after, isChanged } (path)}
        <div class="truncate">
          <span class="muted">{label}</span>
          {isChanged ? `${before} → ${after}` : (after ?? before)}
        </div>
      {/each}
    </td>
    <td class="number"><Button variant="quiet" onclick={() => (open = record)}>{audit.details()}</Button></td>
  {/snippet}
</ListPanel>
{#if open}<RecordDialog record={open} onclose={() => (open = undefined)} />{/if}

<style>
  strong {
    font-weight: 550;
  }
  .truncate {
    max-width: 24rem;
  }
</style>
