<!-- @component The filters of a rule: each value as a button that removes it, and two lists that add one. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { ExploreFilters } from '$core/contracts/explore';
  import { DIMENSION_LABELS, nameOfValue } from '$core/figure-labels';
  import type { Dimension } from '$core/figures';
  import { nameOf, type Filters, type Names } from '$core/subscription-wording';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { locale } from '$lib/i18n/locale';
  import { subscriptions } from '$lib/messages/subscriptions';
  import Button from '$lib/ui/Button.svelte';
  import Select from '$lib/ui/Select.svelte';

  const DAYS_OFFERED = 35;
  const MOST_OFFERED = 200;

  let { filters = $bindable(), dimensions }: { filters: Filters; dimensions: Dimension[] } = $props();
  let dimension = $state<Dimension>('package_id');

  const overview = new Resource(() => api.endpoint('/overview'), ON_DEMAND);
  const packages = new Resource(() => api.endpoint('/strategy-packages', { query: { page_size: 1000 } }), ON_DEMAND);
  function explore(by: Dimension[], allowed: Filters) {
    const to = overview.data?.business_day;
    if (!to) return null;
    const from = new Date(Date.parse(to) - DAYS_OFFERED * 86_400_000).toISOString().slice(0, 10);
    const body = { from, to, dimensions: by, filters: $state.snapshot(allowed) as ExploreFilters, limit: MOST_OFFERED };
    return api.postEndpoint('/explore', { body: { ...body, measures: ['run_count'] } });
  }
  const offered = new Resource(
    () => (dimension === 'package_id' ? null : explore([dimension], { ...filters, [dimension]: undefined })),
    ON_DEMAND,
  );
  // Asked only for the names of the values that are chosen.
  const chosen = new Resource(() => (Object.keys(filters).length > 0 ? explore([], filters) : null), ON_DEMAND);

  const names: Names = $derived.by(() => {
    const labels = [
      ...(packages.data?.items ?? []).map(
        ({ package_id, name, is_sample }) => [package_id, { label: name, is_sample }] as const,
      ),
      ...[offered.data, chosen.data].flatMap((data) =>
        Object.entries({ ...data?.labels.package_id, ...data?.labels.source_id }),
      ),
    ];
    return {
      names: Object.fromEntries(labels.map(([id, { label }]) => [id, label])),
      sample_ids: labels.filter(([, { is_sample }]) => is_sample).map(([id]) => id),
    };
  });
  const label = (of: Dimension, value: string) =>
    nameOfValue(of, value, locale.current) ?? nameOf(value, names, locale.current);
  const values = $derived(
    (dimension === 'package_id'
      ? (packages.data?.items ?? []).map((item) => item.package_id)
      : (offered.data?.rows ?? []).flatMap((row) => row[dimension] || [])
    ).filter((value) => !filters[dimension]?.includes(value)),
  );

  function set(of: Dimension, allowed: string[]) {
    filters = Object.fromEntries(Object.entries({ ...filters, [of]: allowed }).filter(([, list]) => list?.length));
  }
</script>

<div class="pair">
  {#if dimensions.length > 1}
    <Select
      label={subscriptions.filterBy()}
      bind:value={dimension}
      values={dimensions}
      name={(name) => DIMENSION_LABELS[name][locale.current]}
    />
  {/if}
  {#key filters}
    <Select
      label={subscriptions.only({ dimension: DIMENSION_LABELS[dimension][locale.current] })}
      bind:value={() => '', (value) => value && set(dimension, [...(filters[dimension] ?? []), value])}
      values={['', ...values]}
      name={(value) =>
        value ? label(dimension, value) : filters[dimension] ? subscriptions.addAnother() : subscriptions.every()}
    />
  {/key}
</div>
{#if Object.keys(filters).length > 0}
  <div class="row chips">
    {#each dimensions as of (of)}
      {#each filters[of] ?? [] as value (value)}
        <Button onclick={() => set(of, filters[of]?.filter((other) => other !== value) ?? [])}>
          <span class="visually-hidden">{subscriptions.removeFilter()}</span>
          <span class="muted">{DIMENSION_LABELS[of][locale.current]}</span>
          <span class="truncate">{label(of, value)}</span>
          <X size={14} aria-hidden="true" />
        </Button>
      {/each}
    {/each}
  </div>
{/if}

<style>
  .chips {
    gap: 6px;
  }
  .truncate {
    max-width: 160px;
  }
</style>
