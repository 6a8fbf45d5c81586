<!-- @component A result as a chart, or without one as a table. It never reads the URL, so any page can show it. -->
<script lang="ts">
  import type { SqlChart } from '$core/contracts/sql';
  import { sql } from '$lib/messages/sql';
  import Empty from '$lib/ui/Empty.svelte';
  import QuickChart from './QuickChart.svelte';
  import type { Result } from './result';
  import ResultTable from './ResultTable.svelte';

  interface Props {
    result: Result;
    chart: SqlChart | null;
    /** In pixels: of the chart, and the most of the table. */
    height?: number;
    /** With it, the chart's columns can be chosen. */
    onchoose?: (change: Partial<Omit<SqlChart, 'kind'>>) => void;
  }
  let { result, chart, height, onchoose }: Props = $props();
</script>

{#if result.rowCount === 0}
  <Empty title={sql.noRows()} />
{:else if chart}
  <QuickChart {result} {chart} {height} {onchoose} />
{:else}
  <ResultTable {result} maxHeight={height} />
{/if}
