<!-- @component A board under its range, which lives in the URL as it does in Explore. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import type { BusinessDay } from '$core/calendar';
  import type { Board, BoardChange } from '$core/contracts/boards';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { refreshAll } from '$lib/api/resource.svelte';
  import { parseRange } from '$lib/explore/view';
  import { boards } from '$lib/messages/boards';
  import { refusals } from '$lib/messages/refusals';
  import { shell } from '$lib/messages/shell';
  import { actorName } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { can } from '$lib/permissions';
  import { rangeOfPreset } from '$lib/range-presets';
  import ActionMenu from '$lib/ui/ActionMenu.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import { setParams } from '$lib/url-state';
  import BoardDialog from '../BoardDialog.svelte';
  import TileGrid from './TileGrid.svelte';

  let { board, today, hour }: { board: Board; today: BusinessDay; hour: string } = $props();

  const action = new Action();
  let isEditing = $state(false);
  let refreshes = $state(0);

  const range = $derived(parseRange(page.url.searchParams) ?? board.range);
  const preset = $derived(typeof range === 'string' ? range : undefined);
  const days = $derived(typeof range === 'string' ? rangeOfPreset(range, today) : range);
  const textOf = (one: Board['range']) => (typeof one === 'string' ? one : `${one.from} ${one.to}`);

  // Typing a date changes it with each key, which should not fill the history.
  const show = (choice: Board['range']) =>
    typeof choice === 'string'
      ? setParams({ range: choice, from: undefined, to: undefined })
      : setParams({ range: undefined, ...choice }, { replaceState: !preset });

  function refresh() {
    refreshes += 1;
    void refreshAll();
  }

  const path = $derived({ board_id: board.board_id });
  const change = (body: BoardChange) => () => api.patch('/boards/{board_id}', { path, body });
  const keepRange = () => action.run({ call: change({ range }), done: () => boards.keptRange() });
  const unshare = () => action.run({ call: change({ is_shared: false }), done: () => boards.wasUnshared() });
  const share = () =>
    action.run({
      confirm: { title: boards.shareTitle(board), effect: boards.shareEffect(), verb: boards.share() },
      call: change({ is_shared: true }),
      done: () => boards.wasShared(),
    });

  function remove() {
    const { name } = board;
    return action.run({
      confirm: {
        title: boards.deleteTitle({ name }),
        effect: boards.deleteEffect(),
        verb: boards.delete(),
        danger: true,
      },
      call: () => api.delete('/boards/{board_id}', { path }).then(() => goto('/boards')),
      done: () => boards.wasDeleted({ name }),
    });
  }

  const items = $derived([
    { label: boards.edit(), select: () => (isEditing = true) },
    ...(board.is_shared ? [{ label: boards.unshare(), select: unshare }] : []),
    { label: boards.delete(), select: remove, danger: true },
  ]);
</script>

<header>
  <div>
    <div class="row small muted">
      <a href="/boards">{shell.boards()}</a><span aria-hidden="true">/</span><span>{actorName(board.owner)}</span>
    </div>
    <div class="row">
      <h1>{board.name}</h1>
      <SampleBadge of={board} />
      <Badge tone={board.is_shared ? 'accent' : 'neutral'}>
        {board.is_shared ? boards.shared() : boards.private()}
      </Badge>
    </div>
    {#if board.description}<p class="muted">{board.description}</p>{/if}
  </div>
  {#if board.can_change}
    <div class="actions">
      {#if !board.is_shared}<Button variant="primary" disabled={action.busy} onclick={share}>
          {boards.share()}
        </Button>{/if}
      <ActionMenu label={boards.actionsOf(board)} {items} busy={action.busy} />
    </div>
  {/if}
</header>

<div class="row spread">
  <div class="row">
    <RangePicker allPresets range={days} {today} {preset} onchange={show} />
    {#if board.can_change && textOf(range) !== textOf(board.range)}
      <Button variant="quiet" disabled={action.busy} onclick={keepRange}>{boards.keepRange()}</Button>
    {/if}
  </div>
  <Button onclick={refresh}>{boards.refresh()}</Button>
</div>

{#if board.tiles.length === 0}
  <div class="card">
    <Empty title={boards.empty()} hint={board.can_change ? boards.emptyHint() : undefined}>
      {#if board.can_change}
        <div class="row">
          <Button href="/explore">{shell.explore()}</Button>
          {#if can('sql')}<Button href="/sql?side=saved">{shell.sql()}</Button>{/if}
        </div>
      {/if}
    </Empty>
  </div>
{:else if days.from > days.to}
  <div class="card" role="alert"><Empty title={refusals.INVALID_RANGE()} /></div>
{:else}
  <TileGrid {board} frame={{ range, days, today, hour, refreshes }} />
{/if}

{#if isEditing}<BoardDialog existing={board} onclose={() => (isEditing = false)} />{/if}

<style>
  header,
  .actions {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
  }
  header > :first-child {
    display: grid;
    gap: 4px;
  }
  p {
    max-width: 60rem;
    white-space: pre-line;
  }
</style>
