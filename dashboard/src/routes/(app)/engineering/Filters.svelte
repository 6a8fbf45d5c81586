<!-- @component A list's filters, all in the URL: a keyword, choices, days, and the ids that a link narrowed it to. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { FIRST_BUSINESS_DAY } from '$core/calendar';
  import { common } from '$lib/messages/common';
  import { engineering } from '$lib/messages/engineering';
  import Button from '$lib/ui/Button.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getParam, setParams } from '$lib/url-state';
  import BatchName from './BatchName.svelte';
  import PackageName from './PackageName.svelte';

  interface Props {
    choices: { param: string; label: string; any: string; options: Record<string, () => string> }[];
    ids: string[];
    /** Of the source that the list is narrowed to, if it is a known one. */
    sourceName?: string;
    children?: Snippet;
  }
  let { choices, ids, sourceName, children }: Props = $props();

  function change({
    currentTarget: { name, value, validity },
  }: {
    currentTarget: HTMLInputElement | HTMLSelectElement;
  }) {
    if (validity.valid) void setParams({ [name]: value }, { replaceState: true });
  }
</script>

<div class="row small">
  {@render children?.()}
  <SearchBox label={engineering.search()} />
  {#each choices as { param, label, any, options } (param)}
    <select name={param} aria-label={label} value={getParam(param) ?? ''} onchange={change}>
      <option value="">{any}</option>
      {#each Object.entries(options) as [value, name] (value)}<option {value}>{name()}</option>{/each}
    </select>
  {/each}
  <div class="row">
    {#each ['from', 'to'] as const as name (name)}
      <input
        type="date"
        {name}
        min={FIRST_BUSINESS_DAY}
        aria-label={common[name]()}
        value={getParam(name) ?? ''}
        onchange={change}
      />
    {/each}
  </div>
  {#each ids as param (param)}
    {const value = $derived(getParam(param))}
    {#if value}
      <Button onclick={() => setParams({ [param]: undefined })}>
        <span class="visually-hidden">{engineering.removeFilter()}</span>
        <span class="truncate name">
          {#if param === 'package_id'}
            <PackageName id={value} plain />
          {:else if param === 'batch_id'}
            <BatchName id={value} />
          {:else}
            {(param === 'source_id' && sourceName) || value}
          {/if}
        </span>
        <span aria-hidden="true">×</span>
      </Button>
    {/if}
  {/each}
</div>

<style>
  .name {
    max-width: 16rem;
  }
</style>
