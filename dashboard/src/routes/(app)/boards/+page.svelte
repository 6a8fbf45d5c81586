<script lang="ts">
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { DRILL_DOWN } from '$lib/api/resource.svelte';
  import { boardPath } from '$lib/boards/tiles';
  import { boards } from '$lib/messages/boards';
  import { shell } from '$lib/messages/shell';
  import { actorName } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getParam } from '$lib/url-state';
  import BoardDialog from './BoardDialog.svelte';

  const keyword = $derived(getParam('keyword'));
  const list = new PagedList(
    'boards',
    (query) => api.endpoint('/boards', { query: { ...query, keyword } }),
    DRILL_DOWN,
  );
  let isCreating = $state(false);
</script>

<PageTitle title={shell.boards()} />
<div class="row spread">
  <div>
    <h1>{shell.boards()}</h1>
    <p class="muted">{boards.intro()}</p>
  </div>
  <div class="row">
    <SearchBox label={boards.search()} />
    <Button variant="primary" onclick={() => (isCreating = true)}>{boards.create()}</Button>
  </div>
</div>

<Loaded resource={list} height={200}>
  {#snippet children({ items })}
    {#if items.length === 0}
      <div class="card">
        <Empty title={keyword ? boards.noMatch() : boards.none()} hint={keyword ? undefined : boards.noneHint()} />
      </div>
    {:else}
      <ul>
        {#each items as board (board.board_id)}
          <li class="card">
            <div class="plan" aria-hidden="true">
              {#each board.widths as width, index (index)}<span style:grid-column="span {width}"></span>{/each}
            </div>
            <div class="about">
              <h2><a href={boardPath(board.board_id)}>{board.name}</a></h2>
              <p class="small muted">{board.description}</p>
            </div>
            <div class="row small muted">
              <span class="owner truncate">
                {boards.summary({ owner: actorName(board.owner), count: board.widths.length })}
              </span>
              <SampleBadge of={board} />
              <Badge tone={board.is_shared ? 'accent' : 'neutral'}>
                {board.is_shared ? boards.shared() : boards.private()}
              </Badge>
            </div>
          </li>
        {/each}
      </ul>
    {/if}
  {/snippet}
</Loaded>
<Pager {list} />

{#if isCreating}<BoardDialog onclose={() => (isCreating = false)} />{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(100%, 21rem), 1fr));
    gap: var(--gap);
  }
  li {
    position: relative;
    display: grid;
    grid-template: auto 1fr auto / minmax(0, 1fr);
    gap: 12px;
    padding: 14px;
  }
  li:hover {
    border-color: var(--accent);
  }
  /* The board's layout, in small. */
  .plan {
    display: grid;
    grid-template-columns: repeat(12, 1fr);
    grid-auto-rows: 22px;
    gap: 5px;
    height: 76px;
    overflow: hidden;
    border: 8px solid var(--page);
    border-radius: var(--radius-small);
    background: var(--page);
    box-sizing: content-box;
  }
  .plan span {
    border-radius: 4px;
    background: color-mix(in srgb, var(--accent) 16%, transparent);
  }
  a {
    color: inherit;
    text-decoration: none;
  }
  /* The whole card is the target. */
  a::after {
    content: '';
    position: absolute;
    inset: 0;
  }
  .about p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
  }
  .owner {
    flex: 1;
  }
</style>
