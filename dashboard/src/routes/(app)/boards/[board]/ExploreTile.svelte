<script lang="ts">
  import { goto } from '$app/navigation';
  import type { Board, ExploreTile, Tile } from '$core/contracts/boards';
  import type { Explore, ExploreRequest } from '$core/contracts/explore';
  import { viewOf } from '$lib/boards/tiles';
  import Sparkline from '$lib/charts/Sparkline.svelte';
  import { LINE_COLOR } from '$lib/charts/trend-line';
  import { watchExplore } from '$lib/explore/answer.svelte';
  import Figure from '$lib/explore/Figure.svelte';
  import Leaderboard, { FEW_ROWS } from '$lib/explore/Leaderboard.svelte';
  import { figureOf, periodsOfAnswer, sparkOf } from '$lib/explore/periods';
  import PivotTable from '$lib/explore/PivotTable.svelte';
  import {
    INTERVAL_DIMENSIONS,
    leaderboardRequest,
    pivotRequest,
    requestOf,
    scopeOf,
    type Scope,
  } from '$lib/explore/scope';
  import TimeSeries from '$lib/explore/TimeSeries.svelte';
  import { explorePath, RANKED_DIMENSIONS, toggleFilter } from '$lib/explore/view';
  import { deltaOf, formatDays, labelOf } from '$lib/explore/wording';
  import { formatTime } from '$lib/i18n/format';
  import { boards } from '$lib/messages/boards';
  import { common } from '$lib/messages/common';
  import { dimensionNames, explore } from '$lib/messages/explore';
  import { overview } from '$lib/messages/overview';
  import Badge from '$lib/ui/Badge.svelte';
  import Delta from '$lib/ui/Delta.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import { BODY_HEIGHT, type Frame } from './frame';
  import TileCard from './TileCard.svelte';

  let { board, tile, part, frame }: { board: Board; tile: Tile; part: ExploreTile; frame: Frame } = $props();

  function toRequest(scope: Scope): ExploreRequest {
    if (part.display === 'leaderboard') return leaderboardRequest(scope, part.dimension, FEW_ROWS);
    if (part.display === 'pivot') return pivotRequest(scope);
    return requestOf(scope, [scope.measure], INTERVAL_DIMENSIONS[scope.interval]);
  }

  const view = $derived(viewOf(part, frame.range));
  const answer = watchExplore(() => scopeOf(view, frame.today), toRequest);
  const { resource } = answer;
  const { measure } = $derived(part);

  const details = $derived(
    RANKED_DIMENSIONS.flatMap((name) => {
      const values = view.filters[name]?.map((value) => labelOf(name, value, resource.data?.labels).label);
      return values && resource.data
        ? [boards.filter({ dimension: dimensionNames[name](), values: values.join(', ') })]
        : [];
    }),
  );

  function comparisonOf({ compare }: Explore): string | undefined {
    if (!compare) return undefined;
    const days = formatDays(compare, frame.today);
    return boards.against({
      range: compare.until ? explore.until({ days, time: formatTime(compare.until).slice(11) }) : days,
    });
  }
</script>

{#snippet headline(data: Explore)}
  {const value = $derived(figureOf(data.total, measure))}
  {const spark = $derived(sparkOf(periodsOfAnswer(answer.scope, data, frame.hour), data, measure))}
  <div class="figure">
    <div class="row spread">
      <strong><Figure {measure} {value} /></strong>
      {#if spark}<span class="spark" aria-hidden="true"><Sparkline values={spark} color={LINE_COLOR} /></span>{/if}
    </div>
    {#if data.total.previous}<Delta
        {value}
        previous={figureOf(data.total.previous, measure)}
        {...deltaOf(measure)}
      />{/if}
  </div>
{/snippet}

<TileCard {board} {tile} {details} links={[{ label: boards.openExplore(), select: () => goto(explorePath(view)) }]}>
  {#if part.display === 'leaderboard'}
    {const { dimension } = $derived(part)}
    <Leaderboard
      scope={answer.scope}
      {dimension}
      loaded={answer}
      moreHref={explorePath(view)}
      onpick={(value) =>
        goto(explorePath({ ...view, expanded: null, filters: toggleFilter(view.filters, dimension, value) }))}
    />
  {:else}
    <Loaded {resource} height={part.display === 'figure' ? 64 : BODY_HEIGHT}>
      {#snippet children(data)}
        {const periods = $derived(periodsOfAnswer(answer.scope, data, frame.hour))}
        {#if part.display === 'figure'}
          {@render headline(data)}
        {:else if part.display === 'trend' && periods.length > 0}
          <div class="chart"><TimeSeries scope={answer.scope} {data} {periods} height={BODY_HEIGHT - 30} /></div>
        {:else if part.display === 'pivot' && data.rows.at(-1)?.is_other}
          <Empty title={explore.tooManyCells()} />
        {:else if part.display === 'pivot' && data.row_count > 0}
          <PivotTable scope={answer.scope} {data} />
        {:else}
          <Empty title={explore.noRuns()} />
        {/if}
      {/snippet}
    </Loaded>
  {/if}
  {#snippet footer()}
    {#if resource.data}
      {#if part.display !== 'trend'}{comparisonOf(resource.data)}{/if}
      {#if resource.data.has_sample_data && !board.is_sample}<Badge tone="warn">{common.includesSample()}</Badge>{/if}
      {#if resource.data.is_rebuilding}<span class="warning">{overview.rebuilding()}</span>{/if}
    {/if}
  {/snippet}
</TileCard>

<style>
  .figure,
  .chart {
    padding-inline: var(--inset);
  }
  strong {
    font-size: clamp(1.25rem, 13cqi, 2rem);
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
  }
  .warning {
    color: var(--warn);
  }
  @container (width < 15rem) {
    .spark {
      display: none;
    }
    .figure > :global(span) {
      white-space: normal;
    }
  }
</style>
