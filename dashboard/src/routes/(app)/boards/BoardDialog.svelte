<!-- @component Creates a board and opens it, or renames and describes an existing one. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { goto } from '$app/navigation';
  import type { Board } from '$core/contracts/boards';
  import { api } from '$lib/api/client';
  import { boardPath } from '$lib/boards/tiles';
  import { boards } from '$lib/messages/boards';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';

  let { existing, onclose }: { existing?: Board; onclose: () => void } = $props();

  const { name = '', description = '' }: Partial<Board> = untrack(() => existing) ?? {};
  const body = $state({ name, description });

  async function save() {
    if (existing) await api.patch('/boards/{board_id}', { path: { board_id: existing.board_id }, body });
    else await goto(boardPath((await api.post('/boards', { body })).board_id));
  }
</script>

<FormDialog
  title={existing ? boards.edit() : boards.create()}
  verb={existing ? boards.save() : boards.createVerb()}
  {save}
  {onclose}
>
  <Field label={boards.name()} required maxlength={200} bind:value={body.name} />
  <Field label={boards.description()} multiline maxlength={2000} bind:value={body.description} />
</FormDialog>
