<script lang="ts">
  import { Resource } from '$lib/api/resource.svelte';
  import { DASH } from '$lib/i18n/format';
  import { locale } from '$lib/i18n/locale';
  import Badge from '$lib/ui/Badge.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { api } from '$sampler/api';
  import { tables } from '$sampler/messages/lists';
  import { samplerShell } from '$sampler/messages/shell';
  import PageHeading from '$sampler/PageHeading.svelte';

  const list = new Resource(() => api.endpoint('/tables'), { refreshMs: false });
</script>

<PageHeading title={samplerShell.tables()} hint={tables.hint()} />
<Panel title={samplerShell.tables()} hideTitle flush resource={list}>
  {#snippet children({ items })}
    <Table label={samplerShell.tables()} rows={items}>
      {#snippet head()}
        <th>{tables.table()}</th>
        <th>{tables.key()}</th>
        <th>{tables.suffix()}</th>
        <th>{tables.writer()}</th>
        <th>{tables.purpose()}</th>
        <th>{tables.page()}</th>
      {/snippet}
      {#snippet row({ name, key, suffix, writer, purpose, page })}
        <td><code>{name}</code></td>
        <td><code>{key}</code></td>
        <td><Badge tone={suffix ? 'accent' : 'neutral'}>{suffix ?? tables.support()}</Badge></td>
        <td><code>{writer}</code></td>
        <td class="text">{purpose[locale.current]}</td>
        <td>
          {#if page}<a href="/{page === 'domain' ? 'domains' : page}">{samplerShell[page]()}</a>{:else}{DASH}{/if}
        </td>
      {/snippet}
    </Table>
  {/snippet}
</Panel>

<style>
  td.text {
    min-width: 18rem;
  }
</style>
