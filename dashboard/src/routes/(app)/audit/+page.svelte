<script lang="ts">
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { audit, auditActions } from '$lib/messages/audit';
  import { actorName } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import { getParam, setParams } from '$lib/url-state';
  import AuditFilters, { getFilters } from './AuditFilters.svelte';
  import { highlightsOf, showChange } from './changes';
  import RecordDialog from './RecordDialog.svelte';
  import Subject from './Subject.svelte';

  const MOST_FIELDS = 2;

  // Slowly, because a keyword has no index.
  const list = new PagedList('audit', (query) => api.endpoint('/audit-log', { query: { ...getFilters(), ...query } }), {
    refreshMs: 30_000,
  });
  const open = $derived(list.data?.items.find(({ audit_id }) => audit_id === getParam('record')));
  const show = (record?: string) => setParams({ record }, { inPlace: true });
</script>

<PageTitle title={audit.title()} />
<div class="row spread">
  <h1>{audit.title()}</h1>
  <Freshness resource={list} />
</div>
<AuditFilters example={list.data?.items[0]} />
<ListPanel title={audit.title()} hideTitle {list} key={(record) => record.audit_id} empty={audit.none()}>
  {#snippet head()}
    <th>{audit.time()}</th>
    <th>{audit.action()}</th>
    <th>{audit.actor()}</th>
    <th>{audit.subject()}</th>
    <th>{audit.change()}</th>
    <th><span class="visually-hidden">{audit.details()}</span></th>
  {/snippet}
  {#snippet row(record)}
    {const highlights = $derived(highlightsOf(record))}
    <td class="muted">{formatTime(record.created_at)}</td>
    <td><strong>{wordFor(auditActions, record.action)}</strong></td>
    <td>{actorName(record.actor)}</td>
    <td class="text"><Subject {record} /></td>
    <td>
      {#each highlights.slice(0, MOST_FIELDS) as field (field.path)}
        <div class="truncate">
          <span class="muted">{field.label}</span>
          {showChange(field)}
        </div>
      {/each}
    </td>
    <td class="number"><Button variant="quiet" onclick={() => show(record.audit_id)}>{audit.details()}</Button></td>
  {/snippet}
</ListPanel>
{#if open}<RecordDialog record={open} onclose={() => show()} />{/if}

<style>
  strong {
    font-weight: 550;
  }
  .truncate {
    max-width: 24rem;
  }
</style>
