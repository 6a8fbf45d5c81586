<!-- @component A file's first rows as they were read, where a wrong encoding shows. -->
<script lang="ts">
  import type { FileReading } from '$core/contracts/imports';
  import { importing } from '$lib/messages/importing';
  import Table from '$lib/ui/Table.svelte';

  let { rows }: { rows: FileReading['preview'] } = $props();
  const columns = $derived(Object.keys(rows[0] ?? {}));
</script>

<h3>{importing.preview()}</h3>
<div class="card">
  <Table label={importing.preview()} {rows}>
    {#snippet head()}
      {#each columns as column (column)}<th>{column}</th>{/each}
    {/snippet}
    {#snippet row(cells)}
      {#each columns as column (column)}<td>{cells[column]}</td>{/each}
    {/snippet}
  </Table>
</div>
