<script lang="ts">
  import { MediaQuery, SvelteSet } from 'svelte/reactivity';
  import type { BusinessDay } from '$core/calendar';
  import type { ListedPackage } from '$core/contracts/packages';
  import { api, type Endpoint, type Page } from '$lib/api/client';
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import { Resource } from '$lib/api/resource.svelte';
  import Sparkline from '$lib/charts/Sparkline.svelte';
  import { DASH, formatCount, formatRate, formatTime } from '$lib/i18n/format';
  import { attentionReasons, overview } from '$lib/messages/overview';
  import { terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import StatusBadge from '$lib/packages/StatusBadge.svelte';
  import { packagePath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import { sortingBy } from '$lib/sources/list-view';
  import YieldFilter from '$lib/sources/YieldFilter.svelte';
  import Delta from '$lib/ui/Delta.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import SortHead from '$lib/ui/SortHead.svelte';
  import { getParam, searchOf, setParams } from '$lib/url-state';
  import { daysBefore } from './days-before';

  interface Props {
    list: PagedList<ListedPackage>;
    /** The same list in one page, for selecting all of it. */
    matching: Endpoint<Page<ListedPackage>>;
    today: BusinessDay | undefined;
    category: string | undefined;
    colorOf: (id: string) => string | undefined;
  }
  let { list, matching, today, category, colorOf }: Props = $props();

  // On a phone the status goes under the name, which leaves room for the week's figures.
  const isPhone = new MediaQuery('width < 640px');

  const weeks = new Resource(() =>
    today && list.data?.items.length
      ? api.postEndpoint('/explore', {
          body: {
            measures: ['ingested_count'],
            dimensions: ['package_id'],
            filters: {
              package_id: list.data.items.map((pack) => pack.package_id),
              category_l1: category ? [category] : undefined,
            },
            from: daysBefore(today, 6),
            to: today,
            compare: { from: daysBefore(today, 13), to: daysBefore(today, 7) },
          },
        })
      : null,
  );
  const isLoading = $derived(!weeks.error && (!weeks.data || weeks.outdated));
  // A package that ran in neither week has no row.
  const weeksOf = (id: string) => (weeks.outdated ? undefined : weeks.data?.rows.find((row) => row.package_id === id));
  const explainPath = ({ package_id }: ListedPackage) => `/explain${searchOf({ package_id })}`;

  // The selection survives paging. A new filter clears it, since it could hide selected rows.
  const ticked = new SvelteSet<string>();
  $effect(() => {
    void matching;
    return () => ticked.clear();
  });
  const shownIds = $derived(list.data?.items.map((pack) => pack.package_id) ?? []);
</script>

{#snippet tick(ids: string[], label: string)}
  {#if can('operate')}
    {const count = $derived(ids.filter((id) => ticked.has(id)).length)}
    <input
      type="checkbox"
      class="tick"
      aria-label={label}
      indeterminate={count > 0 && count < ids.length}
      bind:checked={() => count === ids.length, (on) => ids.forEach((id) => (on ? ticked.add(id) : ticked.delete(id)))}
    />
  {/if}
{/snippet}

{#snippet status(pack: ListedPackage)}
  <StatusBadge status={pack.status} />
  {#each pack.attention_reasons as reason (reason)}
    <a class="reason" href={reason === 'INTAKE_COLLAPSED' ? explainPath(pack) : packagePath(pack.package_id)}>
      {attentionReasons[reason]()}
    </a>
  {/each}
{/snippet}

<ListPanel
  title={overview.packages()}
  hint={category && overview.packagesIn({ name: category })}
  {list}
  key={(pack) => pack.package_id}
  empty={overview.noMatch()}
>
  {#snippet actions()}
    <SearchBox label={overview.search()} param="keyword" />
    <YieldFilter />
    <label class="row small">
      <input
        type="checkbox"
        checked={getParam('abnormal') !== undefined}
        onchange={({ currentTarget }) => setParams({ abnormal: currentTarget.checked ? 'true' : undefined })}
      />
      {overview.onlyAbnormal()}
    </label>
  {/snippet}
  {#snippet head()}
    <th>{@render tick(shownIds, overview.tickPage())}{terms.package()}</th>
    {#if !isPhone.current}<th>{terms.status()}</th>{/if}
    <SortHead label={terms.fetched7d()} {...sortingBy('candidate_count_7d')} />
    <SortHead label={terms.ingested7d()} {...sortingBy('ingested_count_7d')} />
    <th class="number">{overview.weekChange()}</th>
    <SortHead label={terms.ingestRate()} {...sortingBy('ingest_rate_7d')} />
    <SortHead label={terms.ingestedYesterday()} {...sortingBy('ingested_count_yesterday')} />
    <th>{overview.sparkline()}</th>
    <th class="number">{terms.queries()}</th>
    <th class="number">{terms.accounts()}</th>
    <SortHead label={terms.lastRun()} isNumber={false} {...sortingBy('last_run')} />
  {/snippet}
  {#snippet row(pack)}
    {const shown = $derived(pack.in_category ?? pack)}
    {const change = $derived(weeksOf(pack.package_id))}
    <td class="text">
      {@render tick([pack.package_id], overview.tick({ name: pack.name }))}
      <div class="beside-tick">
        <a class="name" href={packagePath(pack.package_id)}>{pack.name}</a>
        <SampleBadge of={pack} />
        <div class="muted truncate">{[pack.owner, ...pack.categories].join(' · ')}</div>
        {#if isPhone.current}{@render status(pack)}{/if}
      </div>
    </td>
    {#if !isPhone.current}<td>{@render status(pack)}</td>{/if}
    <td class="number">{formatCount(shown.candidate_count_7d)}</td>
    <td class="number">
      <strong>{formatCount(shown.ingested_count_7d)}</strong>
      {#if shown.ingested_count_7d !== pack.ingested_count_7d}
        <div class="muted">{overview.ofWholePackage({ count: pack.ingested_count_7d })}</div>
      {/if}
    </td>
    <td class="number" aria-busy={isLoading && today !== undefined}>
      {#if change}
        <a href={explainPath(pack)}>
          <Delta
            value={change.ingested_count ?? null}
            previous={change.previous?.ingested_count ?? null}
            only={isPhone.current ? 'percent' : undefined}
          />
          <span class="visually-hidden">{overview.explainPackage({ name: pack.name })}</span>
        </a>
      {:else if !isLoading}
        <span class="muted">{DASH}</span>
      {/if}
    </td>
    <td class="number">{formatRate(shown.ingest_rate_7d)}</td>
    <td class="number">{formatCount(shown.ingested_count_yesterday)}</td>
    <td><Sparkline values={shown.ingested_by_day} color={colorOf(pack.package_id)} /></td>
    <td class="number">{formatCount(shown.query_count)}</td>
    <td class="number">{formatCount(shown.account_count)}</td>
    <td class="muted">{formatTime(pack.last_run_at)}</td>
  {/snippet}
</ListPanel>
{#if ticked.size > 0}
  {#await import('./PackageSelection.svelte') then { default: PackageSelection }}
    <PackageSelection {ticked} {matching} />
  {/await}
{/if}

<style>
  .tick {
    float: left;
    margin: 2px 10px 0 0;
  }
  td .tick {
    margin-top: 4px;
  }
  .beside-tick {
    display: flow-root;
  }
  .name {
    color: inherit;
    font-size: 0.875rem;
    font-weight: 550;
  }
  .number a {
    text-decoration: underline dotted var(--muted);
    text-underline-offset: 3px;
  }
  strong {
    font-weight: 600;
  }
  label {
    gap: 4px;
    cursor: pointer;
  }
  .reason {
    display: block;
    padding: 3px 0;
    text-decoration: underline dotted;
    text-underline-offset: 3px;
    color: var(--warn);
    white-space: normal;
    font-size: 0.75rem;
  }
</style>
