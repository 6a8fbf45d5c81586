<!-- @component A saved query in a digest or an alert: its first rows, or why there are none. -->
<script lang="ts">
  import type { WordedTable } from '$core/subscribed-query-wording';
  import Table from '$lib/ui/Table.svelte';

  interface Props {
    query: WordedTable;
    target: '_blank' | undefined;
    onopen: (() => void) | undefined;
  }
  let { query, target, onopen }: Props = $props();
</script>

<div class="query">
  <h3><a href={query.path} {target} onclick={onopen}>{query.title}</a></h3>
  {#if query.rows.length > 0}
    <Table label={query.title} rows={query.rows}>
      {#snippet head()}
        {#each query.columns as { name, is_number }, column (column)}<th class={{ number: is_number }}>
            {name}
          </th>{/each}
      {/snippet}
      {#snippet row(cells)}
        {#each cells as cell, column (column)}
          <td class={{ number: query.columns[column]?.is_number }}>{cell}</td>
        {/each}
      {/snippet}
    </Table>
  {/if}
  {#each query.notes as note (note)}<p class={{ 'small muted': query.rows.length > 0 }}>{note}</p>{/each}
</div>

<style>
  .query {
    --inset: 8px;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    max-width: 720px;
  }
  h3 {
    font-size: 0.8125rem;
    font-weight: 600;
  }
</style>
