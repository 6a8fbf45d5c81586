<script lang="ts">
  import type { ExploreTile, TileWidth } from '$core/contracts/boards';
  import PinDialog from '$lib/boards/PinDialog.svelte';
  import { describePart, partOf } from '$lib/boards/tiles';
  import { RANKED_DIMENSIONS, type ExploreView } from '$lib/explore/view';
  import { boards, displays } from '$lib/messages/boards';
  import { dimensionNames } from '$lib/messages/explore';
  import Select from '$lib/ui/Select.svelte';

  type Display = ExploreTile['display'];
  const USUAL_WIDTHS: Record<Display, TileWidth> = { figure: 3, trend: 6, leaderboard: 6, pivot: 12 };
  const DISPLAYS = Object.keys(USUAL_WIDTHS) as Display[];

  let { view, onclose }: { view: ExploreView; onclose: () => void } = $props();

  let display: Display = $derived(view.tab === 'pivot' ? 'pivot' : view.expanded ? 'leaderboard' : 'trend');
  let dimension = $derived(view.expanded ?? 'package_id');
  const part = $derived(partOf(view, display, dimension));
</script>

<PinDialog
  content={{ explore: part }}
  usualTitle={describePart(part)}
  usualWidth={USUAL_WIDTHS[display]}
  range={view.range}
  {onclose}
>
  <p class="small muted">
    {boards.viewHint()}
    {#if typeof view.compare !== 'string'}{boards.viewComparesBefore()}{/if}
  </p>
  <Select label={boards.display()} values={DISPLAYS} name={(one) => displays[one]()} bind:value={display} />
  {#if display === 'leaderboard'}
    <Select
      label={boards.rankedBy()}
      values={RANKED_DIMENSIONS}
      name={(one) => dimensionNames[one]()}
      bind:value={dimension}
    />
  {/if}
</PinDialog>
