<!-- @component The tiles in their order. Whoever may change the board drags one by its title to move it. -->
<script lang="ts">
  import type { Board, Tile } from '$core/contracts/boards';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import ExploreTile from './ExploreTile.svelte';
  import type { Frame } from './frame';
  import SqlTile from './SqlTile.svelte';

  let { board, frame }: { board: Board; frame: Frame } = $props();

  let dragged = $state.raw<Tile>();
  let target = $state.raw<Tile>();

  // A link or a selection inside a tile can be dragged too.
  function start(event: DragEvent, tile: Tile) {
    if (event.target instanceof HTMLElement && event.target.matches('header')) dragged = tile;
  }

  function hover(event: DragEvent, tile: Tile) {
    if (!dragged) return;
    event.preventDefault();
    target = tile;
  }

  function drop(event: DragEvent, { position }: Tile) {
    if (!dragged || dragged.position === position) return;
    event.preventDefault();
    const path = { board_id: board.board_id, tile_id: dragged.tile_id };
    // Each move has an action of its own, since the last may still be reloading the page.
    void new Action().run({
      call: () => api.patch('/boards/{board_id}/tiles/{tile_id}', { path, body: { position } }),
    });
  }
</script>

<ul>
  {#each board.tiles as tile (tile.tile_id)}
    <li
      class={{
        narrow: tile.width <= 4,
        figure: tile.explore?.display === 'figure',
        dragged: tile === dragged,
        target: tile === target && tile !== dragged,
      }}
      style:--width={tile.width}
      ondragstart={(event) => start(event, tile)}
      ondragover={(event) => hover(event, tile)}
      ondrop={(event) => drop(event, tile)}
      ondragend={() => (dragged = target = undefined)}
    >
      {#if tile.explore}
        <ExploreTile {board} {tile} part={tile.explore} {frame} />
      {:else if tile.sql}
        <SqlTile {board} {tile} pinned={tile.sql} {frame} />
      {/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(12, minmax(0, 1fr));
    gap: var(--gap);
  }
  li {
    display: grid;
    grid-column: span var(--width);
    grid-template-columns: minmax(0, 1fr);
    border-radius: var(--radius);
  }
  .dragged {
    opacity: 0.5;
  }
  .target {
    outline: 2px dashed var(--accent);
    outline-offset: 2px;
  }
  @media (width < 960px) {
    ul {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
    li {
      grid-column: span 2;
    }
    .narrow {
      grid-column: span 1;
    }
  }
  @media (width < 640px) {
    .narrow:not(.figure) {
      grid-column: span 2;
    }
  }
</style>
