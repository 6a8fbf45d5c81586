<!-- @component Ticks the packages that a set is to have once it is published. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import type { Package } from '$core/contracts/packages';
  import { api } from '$lib/api/client';
  import { describeError } from '$lib/api/describe-error';
  import { common } from '$lib/messages/common';
  import { config } from '$lib/messages/config';
  import { setPackages as text } from '$lib/messages/rule-sets';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import StatusBadge from '$lib/packages/StatusBadge.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  /** The most that one request lists or names. */
  const AT_ONCE = 1000;

  let { ruleSetId, memberIds, onclose }: { ruleSetId: string; memberIds: string[]; onclose: () => void } = $props();

  const before = untrack(() => memberIds);
  const chosen = new SvelteSet(before);
  let keyword = $state('');

  async function readPackages(page_token?: string): Promise<Package[]> {
    const page = await api.get('/strategy-packages', { query: { page_size: AT_ONCE, page_token } });
    return [...page.items, ...(page.next_page_token ? await readPackages(page.next_page_token) : [])];
  }
  const everyPackage = readPackages();

  const matches = ({ name, owner }: Package) =>
    `${name}\n${owner}`.toLowerCase().includes(keyword.trim().toLowerCase());

  function choose(packages: Package[], isChosen: boolean) {
    for (const { package_id } of packages) {
      if (isChosen) chosen.add(package_id);
      else chosen.delete(package_id);
    }
  }

  async function save() {
    const added = [...chosen].filter((id) => !before.includes(id));
    const removed = before.filter((id) => !chosen.has(id));
    while (added.length + removed.length > 0) {
      await api.patch('/rule-sets/{rule_set_id}', {
        path: { rule_set_id: ruleSetId },
        body: { add_package_ids: added.splice(0, AT_ONCE), remove_package_ids: removed.splice(0, AT_ONCE) },
      });
    }
  }
</script>

<FormDialog title={text.choose()} verb={config.save()} {save} done={config.saved} {onclose}>
  <p class="small muted">{text.chooseHint()}</p>
  <Field
    label={text.filter()}
    type="search"
    bind:value={keyword}
    onkeydown={(event) => event.key === 'Enter' && !event.isComposing && event.preventDefault()}
  />
  {#await everyPackage}
    <div class="list" role="status" aria-busy="true">{common.loading()}</div>
  {:then packages}
    {const shown = $derived(packages.filter(matches))}
    <div class="row spread">
      <label class="row">
        <input
          type="checkbox"
          disabled={shown.length === 0}
          bind:checked={
            () => shown.length > 0 && shown.every((pack) => chosen.has(pack.package_id)), (on) => choose(shown, on)
          }
        />
        {text.chooseAll({ count: shown.length })}
      </label>
      <span class="small muted">{text.chosen({ count: chosen.size })}</span>
    </div>
    <div class="list">
      {#each shown as pack (pack.package_id)}
        <label>
          <input type="checkbox" bind:checked={() => chosen.has(pack.package_id), (on) => choose([pack], on)} />
          <span class="name">{pack.name} <span class="small muted">{pack.owner}</span> <SampleBadge of={pack} /></span>
          <StatusBadge status={pack.status} />
        </label>
      {:else}
        <p class="muted">{text.noMatch()}</p>
      {/each}
    </div>
  {:catch error}
    <Notice tone="bad">{describeError(error)}</Notice>
  {/await}
</FormDialog>

<style>
  .list {
    height: 40vh;
    padding: 6px 0;
    border-block: 1px solid var(--border);
    overflow-y: auto;
  }
  .list label {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 5px 0;
  }
  .name {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
