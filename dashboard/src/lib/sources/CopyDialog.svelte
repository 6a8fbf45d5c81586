<script lang="ts">
  import type { PackageWithFigures } from '$core/contracts/packages';
  import type { Source } from '$core/contracts/sources';
  import { Action } from '$lib/api/action.svelte';
  import { endpoint, type Page } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { copySource } from '$lib/api/sources';
  import { controls } from '$lib/messages/source-controls';
  import { terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import FormDialog from './FormDialog.svelte';
  import { labelOf } from './source-text';

  let { source, onclose }: { source: Source; onclose: () => void } = $props();

  const action = new Action({ inline: true });
  let keyword = $state('');
  let chosenId = $state<string>();
  const found = new Resource(() => endpoint<Page<PackageWithFigures>>('/strategy-packages', { keyword }), {
    refreshMs: false,
  });
  const targets = $derived(
    found.data?.items.filter((pack) => pack.package_id !== source.package_id && pack.status !== 'completed') ?? [],
  );
  const target = $derived(targets.find((pack) => pack.package_id === chosenId));

  async function copy() {
    if (!target) return;
    if (await action.run({ call: () => copySource(source, target.package_id), done: () => controls.copied() }))
      onclose();
  }
</script>

<FormDialog title={controls.copy()} {action} verb={controls.copyVerb()} disabled={!target} onsubmit={copy} {onclose}>
  <p class="muted">{controls.copyHint({ name: labelOf(source) })}</p>
  <Field type="search" label={controls.findPackage()} maxlength={200} bind:value={keyword} />
  <Loaded resource={found} height={80}>
    <fieldset aria-label={terms.package()}>
      {#each targets as pack (pack.package_id)}
        <label>
          <input type="radio" name="target" value={pack.package_id} bind:group={chosenId} />{pack.name}<SampleBadge
            of={pack}
          />
        </label>
      {:else}
        <p class="muted">{controls.noTarget()}</p>
      {/each}
    </fieldset>
  </Loaded>
</FormDialog>

<style>
  fieldset {
    max-height: 14rem;
    overflow-y: auto;
  }
</style>
