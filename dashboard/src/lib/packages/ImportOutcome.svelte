<script lang="ts">
  import { wordColumn, wordRowError } from '$core/import-wording';
  import { api } from '$lib/api/client';
  import { locale } from '$lib/i18n/locale';
  import { importing } from '$lib/messages/importing';
  import Notice from '$lib/ui/Notice.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import Table from '$lib/ui/Table.svelte';
  import FormatLinks from './FormatLinks.svelte';
  import { rowNameOf, type Validation } from './import-words';
  import ImportChanges from './ImportChanges.svelte';
  import ImportPackages from './ImportPackages.svelte';
  import ImportUpdates from './ImportUpdates.svelte';

  const MOST_ERRORS = 50;

  let { result }: { result: Validation } = $props();
</script>

<div class="card">
  <StatGrid columns={4 + Number(result.update_rows > 0) + Number(result.delete_rows > 0)}>
    <Stat label={importing.totalRows()} value={result.total_rows} />
    <Stat label={result.update_rows > 0 ? importing.addRows() : importing.validRows()} value={result.add_rows} />
    {#if result.update_rows > 0}<Stat label={importing.updateRows()} value={result.update_rows} />{/if}
    {#if result.delete_rows > 0}<Stat label={importing.deleteRows()} value={result.delete_rows} />{/if}
    <Stat label={importing.duplicateRows()} value={result.duplicate_rows} />
    <Stat label={importing.errorRows()} value={result.error_rows} />
  </StatGrid>
</div>
{#if result.hidden_rows > 0}<Notice tone="warn">{importing.hiddenRows({ count: result.hidden_rows })}</Notice>{/if}
{#if 'packages' in result}
  {#if result.sheets.length > 0}<p class="small muted">
      {importing.sheetsRead({ names: result.sheets.join(' · ') })}
    </p>{/if}
  {#if result.packages.length > 0}<ImportPackages {result} />{/if}
{/if}
{#if result.errors.length > 0}
  <div class="card">
    <Table label={importing.errorRows()} rows={result.errors.slice(0, MOST_ERRORS)}>
      {#snippet head()}
        <th>{importing.row()}</th><th>{importing.field()}</th><th>{importing.value()}</th><th>{importing.reason()}</th>
      {/snippet}
      {#snippet row(error)}
        <td>{rowNameOf(error)}</td>
        <td>{wordColumn(error, locale.current)}</td>
        <td class={['text', { muted: !error.value }]} style:min-width="4rem">{error.value || importing.blank()}</td>
        <td class="text" style:min-width="8rem">{wordRowError(error, locale.current)}</td>
      {/snippet}
    </Table>
  </div>
  {#if result.errors.length > MOST_ERRORS}<p class="small muted">
      {importing.firstErrors({ count: MOST_ERRORS })}
    </p>{/if}
{:else if result.delete_rows > 0}
  <ImportChanges
    title={importing.deletions({ count: result.delete_rows })}
    first={result.deletions}
    count={result.delete_rows}
  />
{/if}
{#if result.errors.length === 0 && result.update_rows > 0}<ImportUpdates {result} />{/if}
{#if result.errors.length === 0 && result.add_rows > 0}
  <ImportChanges
    title={importing.additions({ count: result.add_rows })}
    first={result.additions}
    count={result.add_rows}
  />
{/if}
{#if result.errors.length === 0 && result.valid_rows > 0}
  <div class="row small">
    <span class="muted">{importing.allChanges()}</span>
    <FormatLinks
      label={importing.allChanges()}
      url={(format) =>
        api.endpoint('/imports/{batch_id}/changes:export', {
          path: { batch_id: result.batch_id },
          query: { format, language: locale.current },
        })}
    />
  </div>
{/if}
