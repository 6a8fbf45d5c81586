<script lang="ts">
  import type { Distribution } from '$core/contracts/figures';
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { PLATFORM_COLORS } from '$lib/charts/colors';
  import { OTHER_COLOR, sum } from '$lib/charts/series';
  import ShareBars, { type Share } from '$lib/charts/ShareBars.svelte';
  import { common } from '$lib/messages/common';
  import { distributionLevels, overview } from '$lib/messages/overview';
  import { platforms } from '$lib/messages/vocabulary';
  import Button from '$lib/ui/Button.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import { getChoice, getParam, setParams } from '$lib/url-state';

  const SPANS = ['range', 'all_time'] as const;
  const LEVELS = ['category_l1', 'category_l2', 'category_l3', 'platform'] as const;
  const SHOWN_AT_FIRST = 6;

  let { category }: { category: string | undefined } = $props();
  const isExpanded = $derived(getParam('shares') === 'all');
  const toggle = () => setParams({ shares: isExpanded ? undefined : 'all' }, { inPlace: true });

  const distribution = new Resource(
    () => api.endpoint('/overview/distribution', { query: { span: getChoice('span', SPANS), category_l1: category } }),
    UNHURRIED,
  );
  const hint = $derived(
    [category, distribution.data && overview.distributionHint({ count: distribution.data.ingested_count })]
      .filter(Boolean)
      .join(' · '),
  );

  function sharesOf(data: Distribution, level: (typeof LEVELS)[number]): Share[] {
    const shares = data[level].items
      .slice(0, isExpanded ? undefined : SHOWN_AT_FIRST)
      .map(({ path, ingested_count }) => {
        const [platform, color] = (level === 'platform' && PLATFORM_COLORS.find(([name]) => name === path[0])) || [];
        const label = platform ? platforms[platform]() : (path.at(-1) ?? '');
        return { key: JSON.stringify(path), label, detail: path.at(-2), count: ingested_count, color };
      });
    const rest = data.ingested_count - sum(shares.map(({ count }) => count));
    return rest > 0 ? [...shares, { key: 'other', label: common.other(), count: rest, color: OTHER_COLOR }] : shares;
  }
</script>

<Panel
  title={overview.distribution()}
  {hint}
  resource={distribution}
  isEmpty={(data) => data.ingested_count === 0}
  empty={overview.nothingIngested()}
>
  {#snippet actions()}
    {#if LEVELS.some((level) => (distribution.data?.[level].items.length ?? 0) > SHOWN_AT_FIRST)}
      <Button variant="quiet" aria-expanded={isExpanded} onclick={toggle}>
        {isExpanded ? overview.showFewer() : overview.showMore()}
      </Button>
    {/if}
    <Choice
      label={overview.distribution()}
      param="span"
      values={SPANS}
      name={(span) => (span === 'range' ? overview.last7Days() : overview.allTime())}
    />
  {/snippet}
  {#snippet children(data)}
    <div class="levels">
      {#each LEVELS as level (level)}
        <div>
          <h3 class="small muted">{distributionLevels[level]()}</h3>
          <ShareBars label={distributionLevels[level]()} shares={sharesOf(data, level)} total={data.ingested_count} />
        </div>
      {/each}
    </div>
  {/snippet}
</Panel>

<style>
  .levels {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
    gap: 20px 32px;
  }
  h3 {
    margin-bottom: 6px;
    font-weight: 500;
  }
</style>
