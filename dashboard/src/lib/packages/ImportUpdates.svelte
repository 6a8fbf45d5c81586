<!-- @component What an import changes in existing sources, field by field. -->
<script lang="ts">
  import type { FieldChange } from '$core/contracts/imports';
  import { wordFor } from '$lib/i18n/word-for';
  import { fieldName } from '$lib/messages/audit-fields';
  import { importing } from '$lib/messages/importing';
  import { origins } from '$lib/messages/sources';
  import { periodName, platforms, priorities } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Table from '$lib/ui/Table.svelte';
  import type { Validation } from './import-words';

  let { result }: { result: Validation } = $props();
  const title = $derived(importing.updates({ count: result.update_rows }));

  function wordValue(field: FieldChange['field'], value: string | number): string {
    if (typeof value === 'number') return periodName(value);
    if (field === 'priority') return wordFor(priorities, value);
    if (field === 'platform') return wordFor(platforms, value);
    return field === 'origin' ? wordFor(origins, value) : value;
  }
  const replaces = $derived(
    result.updated_fields.some(({ field }) => ['query_text', 'account_url', 'platform'].includes(field)),
  );
</script>

<h3>{title}</h3>
<p class="small muted">{importing.updatesHint()} {replaces ? importing.replacesHint() : ''}</p>
<div class="row">
  {#each result.updated_fields as { field, row_count } (field)}
    <Badge tone="neutral">{importing.fieldCount({ field: fieldName(field), count: row_count })}</Badge>
  {/each}
</div>
<div class="card rows">
  <Table label={title} rows={result.updates}>
    {#snippet head()}<th>{importing.source()}</th><th>{importing.beforeAndAfter()}</th>{/snippet}
    {#snippet row(update)}
      <td class="text">
        {update.name}
        <div class="muted">
          {update.package_name ? `${update.package_name} · ` : ''}{update.sheet
            ? `${update.sheet} · `
            : ''}{importing.inRow({ row: update.row_number })}
        </div>
      </td>
      <td class="text">
        {#each update.changes as { field, before, after } (field)}
          <div>
            <span class="muted">{fieldName(field)}</span>
            <del class="muted">{wordValue(field, before)}</del> → {wordValue(field, after)}
          </div>
        {/each}
      </td>
    {/snippet}
  </Table>
</div>
{#if result.update_rows > result.updates.length}
  <p class="small muted">{importing.firstChanges({ count: result.updates.length })}</p>
{/if}

<style>
  .rows > :global(div) {
    max-height: 24rem;
  }
</style>
