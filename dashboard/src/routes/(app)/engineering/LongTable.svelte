<!-- @component Rows that came in one answer, shown a page at a time. -->
<script lang="ts" generics="Row">
  import type { Snippet } from 'svelte';
  import { common } from '$lib/messages/common';
  import { engineering } from '$lib/messages/engineering';
  import Button from '$lib/ui/Button.svelte';
  import Table from '$lib/ui/Table.svelte';

  interface Props {
    label: string;
    rows: Row[];
    size?: number;
    head: Snippet;
    row: Snippet<[Row]>;
  }
  let { rows, size = 50, ...table }: Props = $props();
  let asked = $state(0);
  const start = $derived(asked < rows.length ? asked : 0);
  const end = $derived(Math.min(start + size, rows.length));
</script>

<Table {...table} rows={rows.slice(start, end)} />
{#if rows.length > size}
  <div class="row">
    <span class="small muted">{engineering.range({ first: start + 1, last: end, total: rows.length })}</span>
    <Button disabled={start === 0} onclick={() => (asked = start - size)}>{common.previous()}</Button>
    <Button disabled={end === rows.length} onclick={() => (asked = end)}>{common.next()}</Button>
  </div>
{/if}

<style>
  div {
    justify-content: end;
    padding: 10px var(--inset);
    border-top: 1px solid var(--border);
  }
</style>
