<script lang="ts">
  import type { CategoryFigures, Overview } from '$core/contracts/figures';
  import type { PackageList } from '$core/contracts/packages';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import type { Resource } from '$lib/api/resource.svelte';
  import { formatCount, formatRate } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { overview } from '$lib/messages/overview';
  import { terms } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { getParam, hrefWith } from '$lib/url-state';
  import LibraryTotal from './LibraryTotal.svelte';

  interface Props {
    category: string | undefined;
    figures: Resource<Overview>;
    /** Those of the chosen category, or of all, that the package rows add up to. */
    totals: PackageList['totals'];
  }
  let { category, figures, totals }: Props = $props();

  const categories = new PagedList<CategoryFigures>('categories', (query) =>
    api.endpoint('/overview/categories', { query }),
  );
  const chosen = $derived(categories.data?.items.find((item) => item.category_l1 === category));
  const polled = $derived(category ? chosen : figures.data);
  const shown = $derived(polled && { ...polled, ...totals });
  // Where all categories are on one page, the total above them is their sum, which no report can come between.
  const isWhole = $derived(!categories.hasPrevious && !categories.hasNext && !categories.outdated);
  const ingestedOf = (items: CategoryFigures[]) => items.reduce((sum, item) => sum + item.ingested_count_7d, 0);
  const hrefOf = (name?: string) => hrefWith({ category: name, categories_page: getParam('categories_page') });
</script>

{#snippet option(name: string | undefined, count: number | undefined)}
  <a href={hrefOf(name)} aria-current={name === category ? 'true' : undefined}>
    <span class="truncate">{name ?? overview.allCategories()}</span>
    {#if count !== undefined}<span class="small muted" title={terms.ingested7d()}>{formatCount(count)}</span>{/if}
  </a>
{/snippet}

<Panel
  title={overview.drillDown()}
  hint={overview.drillDownHint()}
  resource={categories}
  flush
  height={174}
  isEmpty={({ items }) => items.length === 0 && !category && !categories.hasPrevious}
  empty={overview.noCategories()}
>
  {#snippet children({ items })}
    <div class="split">
      <nav aria-label={terms.categories()} data-sveltekit-noscroll data-sveltekit-keepfocus>
        {@render option(undefined, isWhole ? ingestedOf(items) : figures.data?.ingested_count_7d)}
        {#each items as item (item.category_l1)}{@render option(item.category_l1, item.ingested_count_7d)}{/each}
        {#if categories.hasPrevious}<Button variant="quiet" onclick={() => categories.previous()}>
            {common.previous()}
          </Button>{/if}
        {#if categories.hasNext}<Button variant="quiet" onclick={() => categories.next()}>{common.next()}</Button>{/if}
      </nav>
      {#if shown}
        <StatGrid columns={4}>
          <LibraryTotal of={shown} />
          <Stat label={terms.ingested7d()} value={shown.ingested_count_7d} />
          <Stat label={terms.ingestedToday()} value={shown.ingested_count_today} />
          <Stat label={terms.ingestedYesterday()} value={shown.ingested_count_yesterday} />
          <Stat label={overview.runningPackages()} value={shown.running_package_count} />
          {#if 'category_l1' in shown}
            <Stat label={overview.linkedQueries()} value={shown.query_count} />
            <Stat label={overview.subscribedAccounts()} value={shown.account_count} />
          {:else}
            <Stat label={overview.activeQueries()} value={shown.active_query_count} />
            <Stat label={overview.activeAccounts()} value={shown.active_account_count} />
          {/if}
          <Stat label={terms.ingestRate7d()} value={formatRate(shown.ingest_rate_7d)} />
        </StatGrid>
      {:else if category}
        <Empty title={overview.categoryNotListed({ name: category })} />
      {/if}
    </div>
  {/snippet}
</Panel>

<style>
  .split {
    display: grid;
    grid-template-columns: 15rem minmax(0, 1fr);
    border-top: 1px solid var(--border);
  }
  nav {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 2px;
    max-height: 15rem;
    padding: 10px;
    overflow: auto;
    border-right: 1px solid var(--border);
  }
  a {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 10px;
    padding: 6px 10px;
    border-radius: var(--radius-small);
    color: inherit;
    text-decoration: none;
  }
  a:hover {
    background: var(--subtle);
  }
  a[aria-current] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 550;
  }
  @media (width < 860px) {
    .split {
      grid-template-columns: minmax(0, 1fr);
    }
    nav {
      display: flex;
      flex-wrap: wrap;
      border-right: 0;
      border-bottom: 1px solid var(--border);
    }
    a {
      flex: none;
      max-width: 14rem;
    }
  }
</style>
