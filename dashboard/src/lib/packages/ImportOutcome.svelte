<script lang="ts">
  import type { ImportValidation } from '$core/contracts/imports';
  import { wordColumn, wordRowError } from '$core/import-wording';
  import { locale } from '$lib/i18n/locale';
  import { importing } from '$lib/messages/importing';
  import Notice from '$lib/ui/Notice.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import Table from '$lib/ui/Table.svelte';
  import ImportChanges from './ImportChanges.svelte';

  const MOST_ERRORS = 50;

  let { result }: { result: ImportValidation } = $props();
</script>

<div class="card">
  <StatGrid columns={result.delete_rows > 0 ? 5 : 4}>
    <Stat label={importing.totalRows()} value={result.total_rows} />
    <Stat label={importing.validRows()} value={result.add_rows} />
    {#if result.delete_rows > 0}<Stat label={importing.deleteRows()} value={result.delete_rows} />{/if}
    <Stat label={importing.duplicateRows()} value={result.duplicate_rows} />
    <Stat label={importing.errorRows()} value={result.error_rows} />
  </StatGrid>
</div>
{#if result.hidden_rows > 0}<Notice tone="warn">{importing.hiddenRows({ count: result.hidden_rows })}</Notice>{/if}
{#if result.errors.length > 0}
  <div class="card">
    <Table label={importing.errorRows()} rows={result.errors.slice(0, MOST_ERRORS)}>
      {#snippet head()}
        <th>{importing.row()}</th><th>{importing.field()}</th><th>{importing.value()}</th><th>{importing.reason()}</th>
      {/snippet}
      {#snippet row(error)}
        <td>{error.row_number}</td>
        <td>{wordColumn(error, locale.current)}</td>
        <td class={['text', { muted: !error.value }]} style:min-width="4rem">{error.value || importing.blank()}</td>
        <td class="text" style:min-width="8rem">{wordRowError(error, locale.current)}</td>
      {/snippet}
    </Table>
  </div>
  {#if result.errors.length > MOST_ERRORS}<p class="small muted">
      {importing.firstErrors({ count: MOST_ERRORS })}
    </p>{/if}
{:else if result.delete_rows > 0}
  <ImportChanges
    title={importing.deletions({ count: result.delete_rows })}
    first={result.deletions}
    count={result.delete_rows}
  />
{/if}
{#if result.errors.length === 0 && result.add_rows > 0}
  <ImportChanges
    title={importing.additions({ count: result.add_rows })}
    first={result.additions}
    count={result.add_rows}
  />
{/if}
