<!-- @component Rows that came in one answer, shown a page at a time. -->
<script lang="ts" generics="Row">
  import type { Snippet } from 'svelte';
  import { engineering } from '$lib/messages/engineering';
  import PageButtons from '$lib/ui/PageButtons.svelte';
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
<PageButtons
  hasPrevious={start > 0}
  hasNext={end < rows.length}
  onturn={(direction) => (asked = direction === 'next' ? end : start - size)}
>
  <span class="small muted">{engineering.range({ first: start + 1, last: end, total: rows.length })}</span>
</PageButtons>
