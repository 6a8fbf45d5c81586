<script lang="ts">
  import type { Source } from '$core/contracts/sources';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { controls } from '$lib/messages/source-controls';
  import { terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { COLLECTIONS } from '$lib/paths';
  import Field from '$lib/ui/Field.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Options from '$lib/ui/Options.svelte';
  import { labelOf } from './source-text';

  let { source, onclose }: { source: Source; onclose: () => void } = $props();

  let keyword = $state('');
  let chosenId = $state<string>();
  const found = new Resource(
    () => api.endpoint('/strategy-packages', { query: { keyword, page_size: 50, page_token: undefined } }),
    {
      refreshMs: false,
    },
  );
  const targets = $derived(
    found.data?.items.filter((pack) => pack.package_id !== source.package_id && pack.status !== 'completed') ?? [],
  );
  const target = $derived(targets.find((pack) => pack.package_id === chosenId));

  async function save() {
    if (!target) throw new Error(controls.chooseTarget());
    await api.post(`/${COLLECTIONS[source.source_type]}/{source_id}/copy`, {
      path: { source_id: source.source_id },
      body: { package_id: target.package_id },
    });
  }
</script>

<FormDialog title={controls.copy()} verb={controls.copyVerb()} {save} done={controls.copied} {onclose}>
  <p class="muted">{controls.copyHint({ name: labelOf(source) })}</p>
  <Field type="search" label={controls.findPackage()} maxlength={200} bind:value={keyword} />
  <Loaded resource={found} height={80}>
    <Options legend={terms.package()}>
      {#each targets as pack (pack.package_id)}
        <label>
          <input type="radio" name="target" value={pack.package_id} bind:group={chosenId} />{pack.name}<SampleBadge
            of={pack}
          />
        </label>
      {:else}
        <p class="muted">{controls.noTarget()}</p>
      {/each}
    </Options>
  </Loaded>
</FormDialog>
