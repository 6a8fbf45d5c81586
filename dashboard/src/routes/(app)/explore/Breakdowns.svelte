<!-- @component The lower half of the page: the leaderboards, one of them in full, or the pivot. -->
<script lang="ts">
  import Leaderboard from '$lib/explore/Leaderboard.svelte';
  import type { Scope } from '$lib/explore/scope';
  import { ORDERS, RANKED_DIMENSIONS, TABS, toggleFilter, type RankedDimension } from '$lib/explore/view';
  import { explore, orders } from '$lib/messages/explore';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';
  import { getParam } from '$lib/url-state';
  import { hrefOf, show } from './location';
  import PivotPanel from './PivotPanel.svelte';

  let { scope }: { scope: Scope } = $props();

  const tabs = $derived(
    TABS.map((tab) => ({ label: explore[tab](), href: hrefOf({ tab }), current: tab === scope.tab })),
  );
  const orderTabs = $derived(
    ORDERS.map((order) => ({ label: orders[order](), href: hrefOf({ order }), current: order === scope.order })),
  );
  const picker = (dimension: RankedDimension) => (value: string) =>
    show({ filters: toggleFilter(scope.filters, dimension, value) });
</script>

<Tabs label={explore.breakdown()} {tabs} />
<!-- Its least height keeps the page from jumping while another part loads. -->
<div class="stack breakdowns">
  {#if scope.tab === 'pivot'}
    <PivotPanel {scope} />
  {:else}
    <div class="row spread">
      {#if scope.expanded}
        <div class="row">
          <SearchBox label={explore.search()} />
          <a class="small" href={hrefOf({ expanded: null })} data-sveltekit-noscroll>{explore.allLeaderboards()}</a>
        </div>
      {:else}
        <p class="small muted">{explore.filterHint()}</p>
      {/if}
      {#if scope.compare}<Tabs variant="segmented" label={explore.order()} tabs={orderTabs} />{/if}
    </div>
    {#if scope.expanded}
      {#key scope.expanded}
        <Leaderboard {scope} dimension={scope.expanded} search={getParam('keyword')} onpick={picker(scope.expanded)} />
      {/key}
    {:else}
      <div class="boards">
        {#each RANKED_DIMENSIONS as dimension (dimension)}
          <div class={{ third: dimension.startsWith('category') }}>
            <Leaderboard {scope} {dimension} moreHref={hrefOf({ expanded: dimension })} onpick={picker(dimension)} />
          </div>
        {/each}
      </div>
    {/if}
  {/if}
</div>

<style>
  .breakdowns {
    align-content: start;
    min-height: 60vh;
  }
  .boards {
    display: grid;
    grid-template-columns: repeat(6, minmax(0, 1fr));
    gap: var(--gap);
  }
  .boards > div {
    display: grid;
    grid-column: span 6;
  }
  @media (width >= 760px) {
    .boards > div {
      grid-column: span 3;
    }
  }
  @media (width >= 1180px) {
    .boards > .third {
      grid-column: span 2;
    }
  }
</style>
