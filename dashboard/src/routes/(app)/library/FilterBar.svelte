<!-- @component The search and the usual filters, with a chip for each of the others that is in force. -->
<script lang="ts">
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import type { Package } from '$core/contracts/packages';
  import { PLATFORMS } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { common } from '$lib/messages/common';
  import { library, libraryFilters } from '$lib/messages/library';
  import { availabilities } from '$lib/messages/rule-settings';
  import { fieldNames } from '$lib/messages/video-fields';
  import { platforms, terms } from '$lib/messages/vocabulary';
  import { labelOf } from '$lib/sources/source-text';
  import Button from '$lib/ui/Button.svelte';
  import Chip from '$lib/ui/Chip.svelte';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { formatNumberField } from '$lib/videos/field-text';
  import FilterDialog from './FilterDialog.svelte';
  import {
    DAY_FILTERS,
    isFiltered,
    limitsOf,
    NUMBER_FILTERS,
    removeFilters,
    TEXT_FILTERS,
    YES_NO_FILTERS,
  } from './view';
  import type { Filters } from './view';

  let { filters, packages }: { filters: Filters; packages: Pick<Package, 'package_id' | 'name' | 'is_sample'>[] } =
    $props();
  let isEditing = $state(false);

  // A link may name a package that is not listed, as a deleted one is not.
  const packageIds = $derived([
    ...new Set([...packages.map(({ package_id }) => package_id), ...(filters.package_id ? [filters.package_id] : [])]),
  ]);
  function packageName(id: string): string {
    const found = packages.find(({ package_id }) => package_id === id);
    return found?.is_sample ? common.sampleLabel({ name: found.name }) : (found?.name ?? id);
  }

  const sources = new Resource(
    () => (filters.source_id ? api.endpoint('/sources', { query: { keyword: filters.source_id } }) : null),
    ON_DEMAND,
  );
  const source = $derived(sources.data?.items.find(({ source_id }) => source_id === filters.source_id));

  function rangeText([least, most]: (string | undefined)[]): string | undefined {
    if (least && most) return least === most ? least : `${least} – ${most}`;
    return least ? `≥ ${least}` : most && `≤ ${most}`;
  }

  const chip = (field: keyof typeof fieldNames, text: string | undefined, params: readonly string[] = [field]) =>
    text ? [{ field, text, params }] : [];
  const chips = $derived([
    ...chip('source_id', source ? labelOf(source) : filters.source_id),
    ...TEXT_FILTERS.flatMap((name) => chip(name, filters[name])),
    ...NUMBER_FILTERS.flatMap((field) => {
      const limits = limitsOf(field).map((name) => filters[name]);
      const texts = limits.map((limit) => (limit === undefined ? undefined : formatNumberField(field, limit)));
      return chip(field, rangeText(texts), limitsOf(field));
    }),
    ...DAY_FILTERS.flatMap(({ field, ends }) => chip(field, rangeText(ends.map((end) => filters[end])), ends)),
    ...YES_NO_FILTERS.flatMap((name) => chip(name, filters[name] && common[filters[name] === 'true' ? 'yes' : 'no']())),
    ...chip('availability', filters.availability && availabilities[filters.availability]()),
  ]);
</script>

<div class="row" role="search">
  <div class="keyword"><SearchBox label={library.search()} /></div>
  <FilterSelect label={terms.platform()} param="platform" values={PLATFORMS} name={(value) => platforms[value]()} />
  <FilterSelect label={terms.package()} param="package_id" values={packageIds} name={packageName} />
  <Button onclick={() => (isEditing = true)}>
    <SlidersHorizontal size={14} aria-hidden="true" />{libraryFilters.more()}
  </Button>
  {#if isFiltered(filters)}
    <Button variant="quiet" onclick={() => removeFilters()}>{libraryFilters.clear()}</Button>
  {/if}
</div>
{#if chips.length > 0}
  <div class="row small" role="group" aria-label={libraryFilters.title()}>
    {#each chips as { field, text, params } (field)}
      <Chip name={fieldNames[field]()} action={libraryFilters.remove()} onclick={() => removeFilters(params)}>
        <span class="truncate">{text}</span>
      </Chip>
    {/each}
  </div>
{/if}
{#if isEditing}<FilterDialog onclose={() => (isEditing = false)} />{/if}

<style>
  .keyword {
    flex: 1 1 18rem;
    max-width: 28rem;
  }
  div.keyword :global(input) {
    width: 100%;
  }
</style>
