<script lang="ts">
  import type { ImportResult } from '$core/contracts/imports';
  import { importing } from '$lib/messages/importing';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { wordRowError } from './refusals';

  const MOST_ERRORS = 50;

  let { result }: { result: ImportResult } = $props();
</script>

<div class="card">
  <StatGrid columns={4}>
    <Stat label={importing.totalRows()} value={result.total_rows} />
    <Stat label={importing.validRows()} value={result.valid_rows} />
    <Stat label={importing.duplicateRows()} value={result.duplicate_rows} />
    <Stat label={importing.errorRows()} value={result.error_rows} />
  </StatGrid>
</div>
{#if result.errors.length > 0}
  <div class="card">
    <Table label={importing.errorRows()} rows={result.errors.slice(0, MOST_ERRORS)}>
      {#snippet head()}
        <th>{importing.row()}</th><th>{importing.field()}</th><th>{importing.value()}</th><th>{importing.reason()}</th>
      {/snippet}
      {#snippet row(error)}
        <td>{error.row_number}</td>
        <td><code>{error.field}</code></td>
        <td class={['text', { muted: !error.value }]}>{error.value || importing.blank()}</td>
        <td class="text">{wordRowError(error)}</td>
      {/snippet}
    </Table>
  </div>
  {#if result.errors.length > MOST_ERRORS}<p class="small muted">
      {importing.firstErrors({ count: MOST_ERRORS })}
    </p>{/if}
{/if}
