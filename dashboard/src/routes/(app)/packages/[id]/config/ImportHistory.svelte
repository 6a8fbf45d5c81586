<script lang="ts">
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import { config } from '$lib/messages/config';
  import { batchStatuses, importing } from '$lib/messages/importing';
  import { actorName, sourceTypes, terms } from '$lib/messages/vocabulary';
  import { errorRowsUrl } from '$lib/packages/refusals';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';

  const TONES = { validated: 'neutral', has_errors: 'bad', committed: 'good' } as const;

  let { packageId }: { packageId: string } = $props();

  const list = new PagedList('imports', (query) =>
    api.endpoint('/strategy-packages/{package_id}/imports', { path: { package_id: packageId }, query }),
  );
</script>

<ListPanel
  title={config.imports()}
  hint={importing.historyHint()}
  empty={importing.noHistory()}
  {list}
  key={(batch) => `${batch.batch_id} ${batch.source_type}`}
>
  {#snippet head()}
    <th>{importing.file()}</th><th>{terms.status()}</th>
    <th class="number">{importing.totalRows()}</th><th class="number">{importing.validRows()}</th>
    <th class="number">{importing.updateRows()}</th><th class="number">{importing.deleteRows()}</th>
    <th class="number">{importing.duplicateRows()}</th><th class="number">{importing.errorRows()}</th>
    <th>{importing.uploaded()}</th>
  {/snippet}
  {#snippet row(batch)}
    <td class="text">
      {batch.file_name}
      <div class="muted">{sourceTypes[batch.source_type]()}{batch.sheet ? ` · ${batch.sheet}` : ''}</div>
    </td>
    <td>
      <Badge tone={TONES[batch.status]}>{batchStatuses[batch.status]()}</Badge>
      {#if batch.error_rows > 0 && can('operate')}
        <div><a href={errorRowsUrl(batch.batch_id)} download>{importing.downloadErrors()}</a></div>
      {/if}
    </td>
    <td class="number">{formatCount(batch.total_rows)}</td>
    <td class="number">{formatCount(batch.valid_rows - batch.update_rows - (batch.delete_rows ?? 0))}</td>
    <td class="number">{formatCount(batch.update_rows)}</td>
    <td class="number">{batch.delete_rows === null ? '–' : formatCount(batch.delete_rows)}</td>
    <td class="number">{formatCount(batch.duplicate_rows)}</td>
    <td class="number">{formatCount(batch.error_rows)}</td>
    <td>
      {formatTime(batch.created_at)}
      <div class="muted">{actorName(batch.created_by)}</div>
    </td>
  {/snippet}
</ListPanel>
