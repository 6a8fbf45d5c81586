<!-- @component Pins something to one of the user's boards, or to a new one. Its content says what. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { toast } from 'svelte-sonner';
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import type { Board, NewTile, TileWidth } from '$core/contracts/boards';
  import { api } from '$lib/api/client';
  import { ON_DEMAND, Resource } from '$lib/api/resource.svelte';
  import { boards } from '$lib/messages/boards';
  import { actorName } from '$lib/messages/vocabulary';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Select from '$lib/ui/Select.svelte';
  import TileFields from './TileFields.svelte';
  import { boardPath } from './tiles';

  const NEW = '';

  interface Props {
    content: Pick<NewTile, 'saved_query_id' | 'query_updated_at' | 'explore'>;
    usualTitle: string;
    usualWidth?: TileWidth;
    /** The range that a new board opens with. */
    range?: Board['range'];
    onclose: () => void;
    children: Snippet;
  }
  let { content, usualTitle, usualWidth = 6, range, onclose, children }: Props = $props();

  const list = new Resource(() => api.endpoint('/boards', { query: { page_size: 1000 } }), ON_DEMAND);
  const isOwn = ({ owner }: { owner: string }) => owner === page.data.session?.name;
  // The sample board goes with the sample data, and would take the tile along.
  const choices = $derived(
    (list.data?.items ?? [])
      .filter(({ can_change, is_sample }) => can_change && !is_sample)
      .sort((a, b) => b.updated_at.localeCompare(a.updated_at)),
  );

  let boardId = $derived(choices.find(isOwn)?.board_id ?? NEW);
  let width = $derived(usualWidth);
  let title = $state('');
  let name = $state('');
  const chosen = $derived(choices.find(({ board_id }) => board_id === boardId));

  function nameOf(id: string): string {
    const board = choices.find(({ board_id }) => board_id === id);
    if (!board) return boards.aNewBoard();
    return isOwn(board) ? board.name : `${board.name} (${actorName(board.owner)})`;
  }

  async function pin() {
    const board = chosen ?? (await api.post('/boards', { body: { name, range } }));
    const path = { board_id: board.board_id };
    try {
      await api.post('/boards/{board_id}/tiles', { path, body: { ...content, title, width } });
    } catch (error) {
      // A refused tile leaves no empty board behind.
      if (!chosen) await api.delete('/boards/{board_id}', { path });
      throw error;
    }
    const open = { label: boards.openBoard(), onClick: () => void goto(boardPath(board.board_id)) };
    toast.success(boards.wasPinned(board), { action: open, duration: 10_000 });
  }
</script>

<FormDialog title={boards.pin()} verb={boards.pinVerb()} save={pin} {onclose}>
  {@render children()}
  <TileFields {usualTitle} bind:title bind:width />
  <Loaded resource={list} height={60}>
    <div class="stack">
      <Select
        label={boards.board()}
        values={[...choices.map(({ board_id }) => board_id), NEW]}
        name={nameOf}
        hint={chosen?.is_shared ? boards.boardIsShared() : undefined}
        bind:value={boardId}
      />
      {#if !chosen}<Field label={boards.newName()} required maxlength={200} bind:value={name} />{/if}
    </div>
  </Loaded>
</FormDialog>
