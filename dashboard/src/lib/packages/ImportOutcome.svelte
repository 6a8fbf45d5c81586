<script lang="ts">
  import type { ImportResult } from '$core/contracts/imports';
  import { config } from '$lib/messages/config';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import Table from '$lib/ui/Table.svelte';

  const MOST_ERRORS = 50;

  let { result }: { result: ImportResult } = $props();
</script>

<div class="card">
  <StatGrid columns={4}>
    <Stat label={config.totalRows()} value={result.total_rows} />
    <Stat label={config.validRows()} value={result.valid_rows} />
    <Stat label={config.duplicateRows()} value={result.duplicate_rows} />
    <Stat label={config.errorRows()} value={result.error_rows} />
  </StatGrid>
</div>
{#if result.errors.length > 0}
  <div class="card">
    <Table label={config.errorRows()} rows={result.errors.slice(0, MOST_ERRORS)}>
      {#snippet head()}
        <th>{config.row()}</th><th>{config.field()}</th><th>{config.value()}</th><th>{config.reason()}</th>
      {/snippet}
      {#snippet row(error)}
        <td>{error.row_number}</td>
        <td><code>{error.field}</code></td>
        <td class="text">{error.value}</td>
        <td class="text">{error.reason}</td>
      {/snippet}
    </Table>
  </div>
{/if}
