<!-- @component The package and the platform, with a chip for each filter that a link or a click has set. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { PLATFORMS, SOURCE_TYPES } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { common } from '$lib/messages/common';
  import { runFilterText as text, runList } from '$lib/messages/run-list';
  import { runErrorName } from '$lib/messages/runs';
  import { sources as sourceText } from '$lib/messages/sources';
  import { videos } from '$lib/messages/videos';
  import { platforms, terms } from '$lib/messages/vocabulary';
  import { labelOf } from '$lib/sources/source-text';
  import Chip from '$lib/ui/Chip.svelte';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import { setParams } from '$lib/url-state';
  import { getRunFilters } from './filters';

  let { children }: { children?: Snippet } = $props();
  const { package_id, source_id, error_code, is_open, is_sample } = $derived(getRunFilters());

  const listed = new Resource(() => api.endpoint('/strategy-packages', { query: { page_size: 1000 } }), ON_DEMAND);
  const packages = $derived(listed.data?.items ?? []);
  // A link may name a package that is not listed, as a deleted one is not.
  const packageIds = $derived([
    ...new Set([...packages.map((one) => one.package_id), ...(package_id ? [package_id] : [])]),
  ]);
  function packageName(id: string): string {
    const found = packages.find((one) => one.package_id === id);
    return found?.is_sample ? common.sampleLabel({ name: found.name }) : (found?.name ?? id);
  }

  const sources = new Resource(
    () => (source_id ? api.endpoint('/sources', { query: { keyword: source_id } }) : null),
    ON_DEMAND,
  );
  const source = $derived(sources.data?.items.find((one) => one.source_id === source_id));

  const chips = $derived(
    [
      { param: 'source_id', name: videos.source(), value: source ? labelOf(source) : source_id },
      {
        param: 'error_code',
        name: runList.cause(),
        value: error_code && runErrorName(error_code),
      },
      { param: 'is_open', name: text.lease(), value: is_open && text.held() },
      {
        param: 'is_sample',
        name: text.samples(),
        value: is_sample && text[is_sample === 'true' ? 'only' : 'without'](),
      },
    ].filter(({ value }) => value),
  );
</script>

<div class="row" role="search">
  <FilterSelect label={terms.package()} param="package_id" values={packageIds} name={packageName} />
  <FilterSelect label={terms.platform()} param="platform" values={PLATFORMS} name={(value) => platforms[value]()} />
  <FilterSelect label={sourceText.type()} param="source_type" values={SOURCE_TYPES} name={(value) => videos[value]()} />
  {@render children?.()}
</div>
{#if chips.length > 0}
  <div class="row small" role="group" aria-label={text.title()}>
    {#each chips as { param, name, value } (param)}
      <Chip {name} action={text.remove()} onclick={() => setParams({ [param]: undefined })}>
        <span class="truncate">{value}</span>
      </Chip>
    {/each}
  </div>
{/if}
