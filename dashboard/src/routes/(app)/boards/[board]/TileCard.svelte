<!-- @component A tile's title, menu and footnotes, around its figures. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Board, Tile, TileChange, TileWidth } from '$core/contracts/boards';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import TileFields from '$lib/boards/TileFields.svelte';
  import { titleOf, usualTitleOf } from '$lib/boards/tiles';
  import { boards } from '$lib/messages/boards';
  import ActionMenu, { type MenuItem } from '$lib/ui/ActionMenu.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';

  interface Props {
    board: Board;
    tile: Tile;
    /** Its filters or values. */
    details: string[];
    /** What every reader may do with it. */
    links: MenuItem[];
    footer?: Snippet;
    children: Snippet;
  }
  let { board, tile, details, links, footer, children }: Props = $props();

  const action = new Action();
  let edited = $state<{ title: string; width: TileWidth }>();

  const name = $derived(titleOf(tile));
  const path = $derived({ board_id: board.board_id, tile_id: tile.tile_id });
  const change = (body: TileChange) => api.patch('/boards/{board_id}/tiles/{tile_id}', { path, body });
  const moveTo = (position: number) => () => action.run({ call: () => change({ position }) });
  const unpin = () =>
    action.run({
      confirm: { title: boards.unpinTitle({ name }), effect: boards.unpinEffect(), verb: boards.unpin(), danger: true },
      call: () => api.delete('/boards/{board_id}/tiles/{tile_id}', { path }),
    });

  const items = $derived.by(() => {
    if (!board.can_change) return links;
    const { title, width, position } = tile;
    return [
      ...links,
      { label: boards.editTile(), select: () => (edited = { title, width }) },
      ...(position > 0 ? [{ label: boards.moveEarlier(), select: moveTo(position - 1) }] : []),
      ...(position < board.tiles.length - 1 ? [{ label: boards.moveLater(), select: moveTo(position + 1) }] : []),
      { label: boards.unpin(), select: unpin, danger: true },
    ];
  });
</script>

<section class="card" aria-label={name}>
  <header draggable={board.can_change}>
    <div>
      <h2>{name}</h2>
      {#if details.length > 0}<p class="muted" title={details.join('\n')}>{details.join(' · ')}</p>{/if}
    </div>
    {#if items.length > 0}<ActionMenu quiet label={boards.actionsOf({ name })} {items} busy={action.busy} />{/if}
  </header>
  <div>{@render children()}</div>
  <footer class="row muted">{@render footer?.()}</footer>
</section>

{#if edited}
  <FormDialog
    title={boards.editTile()}
    verb={boards.save()}
    save={() => change({ ...edited })}
    onclose={() => (edited = undefined)}
  >
    <TileFields usualTitle={usualTitleOf(tile)} bind:title={edited.title} bind:width={edited.width} />
  </FormDialog>
{/if}

<style>
  section {
    display: grid;
    grid-template: auto 1fr auto / minmax(0, 1fr);
    container-type: inline-size;
  }
  header {
    display: flex;
    align-items: start;
    justify-content: space-between;
    gap: 4px;
    padding: 10px 8px 4px var(--inset);
  }
  header[draggable='true'] {
    cursor: grab;
  }
  h2 {
    padding-top: 4px;
    font-size: 0.875rem;
  }
  p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  p,
  footer {
    font-size: 0.75rem;
  }
  footer {
    gap: 4px 8px;
    padding: 6px var(--inset) 10px;
  }
</style>
