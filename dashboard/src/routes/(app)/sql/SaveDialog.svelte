<!-- @component Saves `content` as a new query, or renames and shares an existing one. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { SavedQuery } from '$core/contracts/sql';
  import { api } from '$lib/api/client';
  import { sql } from '$lib/messages/sql';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import { setParams } from '$lib/url-state';

  interface Props {
    content: Pick<SavedQuery, 'query' | 'parameters' | 'chart'>;
    existing?: SavedQuery;
    onclose: () => void;
  }
  let { content, existing, onclose }: Props = $props();

  const { name = '', description = '', is_shared = false }: Partial<SavedQuery> = untrack(() => existing) ?? {};
  const fields = $state({ name, description, is_shared });

  async function save() {
    if (existing)
      return void (await api.patch('/sql/saved-queries/{saved_query_id}', {
        path: { saved_query_id: existing.saved_query_id },
        body: fields,
      }));
    const saved = await api.post('/sql/saved-queries', { body: { ...fields, ...content } });
    await setParams({ saved: saved.saved_query_id, side: 'saved' }, { replaceState: true });
  }
</script>

<FormDialog
  title={existing ? sql.edit() : sql.saveTitle()}
  verb={sql.save()}
  {save}
  done={() => sql.wasSaved(fields)}
  {onclose}
>
  <Field label={sql.name()} required maxlength={200} bind:value={fields.name} />
  <Field label={sql.description()} multiline maxlength={2000} bind:value={fields.description} />
  <label class="row"><input type="checkbox" bind:checked={fields.is_shared} />{sql.share()}</label>
</FormDialog>
