<script lang="ts">
  import { page } from '$app/state';
  import { api, hasStatus } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import { DRILL_DOWN, Resource } from '$lib/api/resource.svelte';
  import { watchFreshness } from '$lib/explore/answer.svelte';
  import { boards } from '$lib/messages/boards';
  import { shell } from '$lib/messages/shell';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import OpenBoard from './OpenBoard.svelte';

  const clock = watchFreshness();
  const board = new Resource(
    () => (page.params.board ? api.endpoint('/boards/{board_id}', { path: { board_id: page.params.board } }) : null),
    DRILL_DOWN,
  );
  const isGone = $derived(hasStatus(board.error, 404));
  const shown = $derived(isGone || board.outdated ? undefined : board.data);
</script>

<PageTitle title={shown?.name ?? shell.boards()} />
{#if shown && clock.age.data}
  {#key shown.board_id}<OpenBoard board={shown} today={clock.today} hour={clock.hour} />{/key}
{:else}
  <h1>{shell.boards()}</h1>
  {#if isGone}
    <div class="card" role="alert">
      <Empty title={describeError(board.error)}><Button href="/boards">{boards.allBoards()}</Button></Empty>
    </div>
  {:else if shown}
    <Loaded resource={clock.age} height={420}>
      <!-- Once both have loaded, the board takes its place. --><span></span>
    </Loaded>
  {:else}
    <Loaded resource={board} height={420}><span></span></Loaded>
  {/if}
{/if}
