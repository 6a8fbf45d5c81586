<!-- @component One download, offered in each spreadsheet format. -->
<script lang="ts">
  import type { SpreadsheetFormat } from '$core/contracts/exports';

  const NAMES: [SpreadsheetFormat, string][] = [
    ['xlsx', 'Excel'],
    ['csv', 'CSV'],
  ];

  let { label, url }: { label: string; url: (format: SpreadsheetFormat) => string } = $props();
</script>

<span class="row">
  {#each NAMES as [format, name] (format)}
    <a href={url(format)} download aria-label="{label}, {name}">{name}</a>
  {/each}
</span>

<style>
  a {
    padding: 2px 4px;
    font-weight: 500;
  }
</style>
