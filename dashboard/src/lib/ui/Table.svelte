<!-- @component A table that scrolls in its own container. Cells take the classes `number` and `text` (which wraps). -->
<script lang="ts" generics="Row">
  import type { Snippet } from 'svelte';
  import { keepNumbersWhole } from './whole-numbers';

  interface Props {
    label: string;
    rows: Row[];
    key?: (row: Row) => string;
    head: Snippet;
    row: Snippet<[Row]>;
    /** The cells of a last row that sums the others. */
    foot?: Snippet;
    /** Shown under each row for which `isOpen` holds. It stays in view while the table scrolls sideways. */
    detail?: Snippet<[Row]>;
    isOpen?: (row: Row) => boolean;
  }
  let { label, rows, key, head, row, foot, detail, isOpen }: Props = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
<div role="group" aria-label={label} tabindex="0" class={{ expandable: detail }} {@attach keepNumbersWhole}>
  <table aria-label={label}>
    <thead><tr>{@render head()}</tr></thead>
    <tbody>
      {#each rows as item, index (key?.(item) ?? index)}
        <tr>{@render row(item)}</tr>
        {#if detail && isOpen?.(item)}
          <tr class="detail"><td colspan="99"><section>{@render detail(item)}</section></td></tr>
        {/if}
      {/each}
    </tbody>
    {#if foot}<tfoot><tr>{@render foot()}</tr></tfoot>{/if}
  </table>
</div>

<style>
  div {
    position: relative;
    overflow-x: auto;
    border-radius: 0 0 var(--radius) var(--radius);
  }
  table {
    width: 100%;
    /* Collapsed borders would not stay with a sticky column. */
    border-spacing: 0;
    font-size: var(--text-small);
  }
  tfoot {
    font-weight: 600;
  }
  .expandable {
    container-type: inline-size;
  }
  tbody tr.detail > td {
    padding: 0;
    background: var(--page);
  }
  section {
    position: sticky;
    left: 0;
    width: 100cqw;
    padding: 14px var(--inset);
    white-space: normal;
  }
  tbody tr:hover {
    background: var(--page);
  }
  table :global {
    th,
    td {
      padding: 9px 10px;
      text-align: left;
      white-space: nowrap;
    }
    th {
      color: var(--muted);
      font-size: 0.75rem;
      font-weight: 500;
      word-break: keep-all;
    }
    td {
      border-top: 1px solid var(--border);
    }
    tr > :first-child {
      padding-left: var(--inset);
    }
    tr > :last-child {
      padding-right: var(--inset);
    }
    .number {
      text-align: right;
    }
    th.number {
      white-space: normal;
    }
    .number + :not(.number) {
      padding-left: 24px;
    }
    .text {
      min-width: 9rem;
      max-width: 24rem;
      overflow-wrap: anywhere;
      white-space: normal;
    }
  }
  /* On a phone, a table of figures keeps its names narrow and in view, so that figures fit beside them. */
  @media (width < 640px) {
    table:has(:global(> thead .number)) :global {
      > * > tr:not(.detail) > * {
        padding-inline: 6px;
      }
      > * > tr:not(.detail) > :first-child {
        padding-left: var(--inset);
      }
      > * > tr:not(.detail) > :last-child {
        padding-right: var(--inset);
      }
      > thead th {
        white-space: normal;
      }
      > tbody > tr > .text {
        min-width: 8rem;
        max-width: 8rem;
      }
      > tbody > tr > .text > * {
        min-width: 0 !important;
      }
      &:has(> tbody > tr > .text:first-child) > * > tr:not(.detail) > :first-child {
        position: sticky;
        left: 0;
        z-index: 1;
        background: var(--surface);
      }
    }
  }
</style>
