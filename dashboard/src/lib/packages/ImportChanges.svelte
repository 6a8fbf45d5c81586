<!-- @component The sources that an import adds, or those that it deletes. -->
<script lang="ts">
  import type { NamedChange } from '$core/contracts/imports';
  import { importing } from '$lib/messages/importing';
  import { platforms, terms } from '$lib/messages/vocabulary';
  import Table from '$lib/ui/Table.svelte';
  import { rowNameOf } from './import-words';

  let { title, first, count }: { title: string; first: NamedChange[]; count: number } = $props();
</script>

<h3>{title}</h3>
<div class="card">
  <Table label={title} rows={first}>
    {#snippet head()}<th>{importing.row()}</th><th>{importing.source()}</th><th>{terms.platform()}</th>{/snippet}
    {#snippet row({ name, platform, package_name, ...place })}
      <td>{rowNameOf(place)}</td>
      <td class="text">
        {name}{#if package_name}<div class="muted">{package_name}</div>{/if}
      </td>
      <td>{platforms[platform]()}</td>
    {/snippet}
  </Table>
</div>
{#if count > first.length}<p class="small muted">{importing.firstChanges({ count: first.length })}</p>{/if}

<style>
  div > :global(div) {
    max-height: 18rem;
  }
</style>
