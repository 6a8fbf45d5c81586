<!-- @component A result of any length. Rows have one height, and only those in view are in the page. -->
<script lang="ts">
  import { sql } from '$lib/messages/sql';
  import { keepNumbersWhole } from '$lib/ui/whole-numbers';
  import type { Result, ResultColumn } from './result';

  const ROW_HEIGHT = 30;
  const SPARE_ROWS = 12;
  const MEASURED_ROWS = 200;
  const MAX_COLUMN_CHARACTERS = 60;
  const PADDING_CHARACTERS = 4;

  let { result, maxHeight = 540 }: { result: Result; maxHeight?: number } = $props();
  let scrollTop = $state(0);

  const { columns, rowCount, totals } = $derived(result);
  const first = $derived(Math.max(0, Math.min(rowCount, Math.floor(scrollTop / ROW_HEIGHT)) - SPARE_ROWS));
  const end = $derived(Math.min(rowCount, first + Math.ceil(maxHeight / ROW_HEIGHT) + 2 * SPARE_ROWS));
  const rows = $derived(Array.from({ length: end - first }, (_, index) => first + index));
  const sampledWidths = $derived(columns.map(widthOf));
  // A number that is longer than the sampled ones widens its column while it is in view.
  const longestInView = (column: ResultColumn) =>
    column.kind === 'number' ? Math.max(0, ...rows.map((row) => column.textAt(row)?.length ?? 0)) : 0;
  const columnWidths = $derived(
    columns.map((column, index) => Math.max(sampledWidths[index] ?? 0, longestInView(column))),
  );
  const widths = $derived(
    [Math.max(String(rowCount).length, totals ? charactersOf(sql.totals()) : 1), ...columnWidths].map(
      (characters) => characters + PADDING_CHARACTERS,
    ),
  );

  /** A Chinese character is as wide as two others. */
  function charactersOf(text: string) {
    const shown = text.slice(0, MAX_COLUMN_CHARACTERS);
    return Math.min(MAX_COLUMN_CHARACTERS, shown.replace(/[\u2e80-\uffff]/g, '..').length);
  }

  /** Judged from rows spread over the whole result, so that columns hold still while it scrolls. */
  function widthOf(column: ResultColumn, index: number) {
    const count = Math.min(rowCount, MEASURED_ROWS);
    const texts = Array.from(
      { length: count },
      (_, step) => column.textAt(Math.round((step * (rowCount - 1)) / Math.max(count - 1, 1))) ?? 'NULL',
    );
    return Math.max(...[column.name, totals?.[index] ?? '', ...texts].map(charactersOf));
  }
</script>

{#snippet cell({ kind }: ResultColumn, text: string | null)}
  <td class={kind} title={text}>
    {#if text === null}<i>NULL</i>{:else}{text}{/if}
  </td>
{/snippet}

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
<div
  role="group"
  aria-label={sql.result()}
  tabindex="0"
  style:max-height="{maxHeight}px"
  style:--row-height="{ROW_HEIGHT}px"
  onscroll={(event) => (scrollTop = event.currentTarget.scrollTop)}
  {@attach keepNumbersWhole}
>
  <table
    aria-label={sql.result()}
    aria-rowcount={rowCount + (totals ? 2 : 1)}
    style:min-width="{widths.reduce((total, width) => total + width)}ch"
  >
    <colgroup>
      {#each widths as width, index (index)}<col style:width="{width}ch" />{/each}
      <col />
    </colgroup>
    <thead>
      <tr aria-rowindex={1}>
        <th class="number" aria-label={sql.rowNumber()}>#</th>
        {#each columns as { name, kind }, index (index)}<th class={kind} title={name}>{name}</th>{/each}
        <td aria-hidden="true"></td>
      </tr>
    </thead>
    <tbody>
      <tr aria-hidden="true" style:height="{first * ROW_HEIGHT}px"></tr>
      {#each rows as row (row)}
        <tr aria-rowindex={row + 2}>
          <th scope="row" class="number">{row + 1}</th>
          {#each columns as column, index (index)}{@render cell(column, column.textAt(row))}{/each}
          <td aria-hidden="true"></td>
        </tr>
      {/each}
      <tr aria-hidden="true" style:height="{(rowCount - end) * ROW_HEIGHT}px"></tr>
    </tbody>
    {#if totals}
      <tfoot>
        <tr aria-rowindex={rowCount + 2}>
          <th scope="row" class="number">{sql.totals()}</th>
          {#each columns as column, index (index)}{@render cell(column, totals[index] ?? null)}{/each}
          <td aria-hidden="true"></td>
        </tr>
      </tfoot>
    {/if}
  </table>
</div>

<style>
  div {
    overflow: auto;
    overflow-anchor: none;
    border-radius: 0 0 var(--radius) var(--radius);
  }
  table {
    width: 100%;
    border-spacing: 0;
    font: 0.75rem var(--font-code);
    table-layout: fixed;
  }
  th,
  td {
    height: var(--row-height);
    padding: 0 1.5ch;
    overflow: hidden;
    box-shadow: inset 0 1px var(--border);
    text-align: left;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  [aria-hidden] {
    padding: 0;
  }
  .number {
    text-align: right;
  }
  thead,
  tfoot {
    position: sticky;
    background: var(--subtle);
    font-weight: 600;
  }
  thead {
    top: 0;
  }
  tfoot {
    bottom: 0;
  }
  tbody th,
  i {
    color: var(--muted);
    font-weight: 400;
  }
  tbody tr:hover {
    background: var(--page);
  }
</style>
