<!-- @component What a workbook does, or did, in each package. -->
<script lang="ts">
  import { sumOf } from '$core/collections';
  import type { WorkbookResult } from '$core/contracts/imports';
  import { formatCount } from '$lib/i18n/format';
  import { importing } from '$lib/messages/importing';
  import { packagePath } from '$lib/paths';
  import Badge from '$lib/ui/Badge.svelte';
  import Table from '$lib/ui/Table.svelte';

  const COLUMNS = [
    ['add_rows', importing.addRows],
    ['update_rows', importing.updateRows],
    ['delete_rows', importing.deleteRows],
    ['duplicate_rows', importing.duplicateRows],
    ['error_rows', importing.errorRows],
  ] as const;

  let { result }: { result: WorkbookResult } = $props();
  const columns = $derived(COLUMNS.filter(([count]) => count === 'add_rows' || result[count] > 0));
  const title = $derived(importing.byPackage({ count: result.packages.length }));
  const unplaced = $derived(result.total_rows - sumOf(result.packages, (pack) => pack.total_rows));
</script>

<h3>{title}</h3>
<div class="card rows">
  <Table label={title} rows={result.packages}>
    {#snippet head()}
      <th>{importing.package()}</th>
      {#each columns as [count, label] (count)}<th class="number">{label()}</th>{/each}
    {/snippet}
    {#snippet row(pack)}
      <td class="text">
        {#if pack.package_id && result.committed_at}
          <a href={packagePath(pack.package_id, 'config')}>{pack.name}</a>
        {:else}
          {pack.name}
        {/if}
        {#if pack.is_new}<Badge tone="good">{importing.newPackage()}</Badge>{/if}
        <div class="muted">{importing.kinds({ queries: pack.query_rows, accounts: pack.account_rows })}</div>
      </td>
      {#each columns as [count] (count)}<td class="number">{formatCount(pack[count])}</td>{/each}
    {/snippet}
  </Table>
</div>
{#if unplaced > 0}<p class="small muted">{importing.unplaced({ count: unplaced })}</p>{/if}

<style>
  .rows > :global(div) {
    max-height: 24rem;
  }
</style>
