<script lang="ts">
  import { untrack } from 'svelte';
  import { goto } from '$app/navigation';
  import type { Package } from '$core/contracts/packages';
  import { api } from '$lib/api/client';
  import { settingNames } from '$lib/messages/config';
  import { cloning } from '$lib/messages/package';
  import { packagePath } from '$lib/paths';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import NameWarning from './NameWarning.svelte';

  let { pack, onclose }: { pack: Package; onclose: () => void } = $props();

  const path = untrack(() => ({ package_id: pack.package_id }));
  const typed = $state(
    untrack(() => ({ name: cloning.nameFor({ name: pack.name.slice(0, 190) }), with_sources: false })),
  );

  async function clone() {
    const { package_id } = await api.post('/strategy-packages/{package_id}/clone', { path, body: typed });
    await goto(packagePath(package_id, 'config'));
  }
</script>

<FormDialog
  title={cloning.title({ name: pack.name })}
  verb={cloning.clone()}
  save={clone}
  done={cloning.done}
  {onclose}
>
  <p class="muted">{cloning.effect()}</p>
  <Field label={settingNames.name()} required maxlength={200} bind:value={typed.name} />
  <NameWarning name={typed.name} />
  <label><input type="checkbox" bind:checked={typed.with_sources} /> {cloning.withSources()}</label>
</FormDialog>
