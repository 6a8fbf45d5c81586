<script lang="ts">
  import { goto } from '$app/navigation';
  import type { Board, SqlTile, Tile } from '$core/contracts/boards';
  import { titleOf } from '$lib/boards/tiles';
  import { formatClock, formatCount } from '$lib/i18n/format';
  import { boards } from '$lib/messages/boards';
  import { actorName } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import type { Result } from '$lib/sql/result';
  import ResultView from '$lib/sql/ResultView.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import { searchOf } from '$lib/url-state';
  import { BODY_HEIGHT, type Frame } from './frame';
  import QueryDialog from './QueryDialog.svelte';
  import { TileResult } from './tile-result.svelte';
  import TileCard from './TileCard.svelte';

  let { board, tile, pinned, frame }: { board: Board; tile: Tile; pinned: SqlTile; frame: Frame } = $props();

  let dialog = $state<'read' | 'repin'>();
  const { range_ends, saved_query_id, is_stopped } = $derived(pinned);
  const path = $derived({ board_id: board.board_id, tile_id: tile.tile_id });
  const mayRepin = $derived(board.can_change && can('sql'));

  const result = new TileResult(
    () =>
      is_stopped
        ? null
        : JSON.stringify([
            tile.pinned_at,
            pinned.query,
            pinned.parameters,
            frame.refreshes,
            range_ends.map((end) => frame.days[end]),
          ]),
    () => ({ path, days: frame.days }),
  );

  const details = $derived(
    Object.entries(pinned.parameters).map(([name, value]) => `${name} = ${[value ?? 'NULL'].flat().join(', ')}`),
  );
  const links = $derived([
    ...(pinned.query ? [{ label: boards.showSql(), select: () => (dialog = 'read') }] : []),
    ...(saved_query_id
      ? [{ label: boards.openQuery(), select: () => goto(`/sql${searchOf({ saved: saved_query_id })}`) }]
      : []),
  ]);

  /** A result of one number is shown as that number. Only one that loses no digit by it gets separators. */
  function loneNumberOf({ columns: [column, ...others], rowCount }: Result): string | null {
    const text = rowCount === 1 && others.length === 0 && column?.kind === 'number' ? column.textAt(0) : null;
    return text && /^-?\d{1,15}$/.test(text) ? formatCount(Number(text)) : text;
  }
</script>

<TileCard {board} {tile} {details} {links}>
  {#if is_stopped}
    <Empty title={boards.stopped()} hint={boards.stoppedHint({ name: actorName(tile.pinned_by) })}>
      {#if mayRepin}<Button onclick={() => (dialog = 'repin')}>{boards.repin()}</Button>{/if}
    </Empty>
  {:else}
    <Loaded resource={result} height={BODY_HEIGHT}>
      {#snippet children(data)}
        {const number = $derived(pinned.chart ? null : loneNumberOf(data))}
        {#if number}<strong>{number}</strong>{:else}<ResultView
            result={data}
            chart={pinned.chart}
            height={BODY_HEIGHT}
          />{/if}
      {/snippet}
    </Loaded>
  {/if}
  {#snippet footer()}
    {#if range_ends.length < 2}
      <Badge>
        {range_ends.length === 0
          ? boards.ignoresRange()
          : range_ends[0] === 'from'
            ? boards.onlyFrom()
            : boards.onlyTo()}
      </Badge>
    {/if}
    {#if !is_stopped}
      {#if result.data?.truncated}<Badge tone="warn">{boards.truncated({ count: result.data.rowCount })}</Badge>{/if}
      {#if result.loadedAt}<span>{boards.ranAt({ time: formatClock(result.loadedAt) })}</span>{/if}
      {#if mayRepin && pinned.is_outdated}
        <span>
          {boards.outdated()} <button type="button" onclick={() => (dialog = 'repin')}>{boards.update()}</button>
        </span>
      {/if}
    {/if}
  {/snippet}
</TileCard>

{#if dialog}
  <QueryDialog
    {path}
    {tile}
    {pinned}
    name={titleOf(tile)}
    repins={dialog === 'repin'}
    onclose={() => (dialog = undefined)}
  />
{/if}

<style>
  strong {
    display: block;
    padding-inline: var(--inset);
    font-size: clamp(1.25rem, 13cqi, 2rem);
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.3;
    overflow-wrap: anywhere;
  }
  button {
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    font-weight: 500;
    cursor: pointer;
  }
</style>
