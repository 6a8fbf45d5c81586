<!-- @component The bar under the overview's list while packages are ticked. It loads with the first tick. -->
<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import { toast } from 'svelte-sonner';
  import type { ListedPackage } from '$core/contracts/packages';
  import { PACKAGE_ACTIONS, type PackageAction } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { load, type Endpoint, type Page } from '$lib/api/client';
  import { actionVerbs, selection } from '$lib/messages/many-packages';
  import BulkPackagesDialog from '$lib/packages/BulkPackagesDialog.svelte';
  import Button from '$lib/ui/Button.svelte';

  let { ticked, matching }: { ticked: SvelteSet<string>; matching: Endpoint<Page<ListedPackage>> } = $props();

  const selecting = new Action();
  let action = $state<PackageAction>();

  async function selectAll() {
    const asked = matching;
    const { items, next_page_token } = await load(asked);
    // The filter may have changed meanwhile, or the selection been cleared.
    if (asked !== matching || ticked.size === 0) return;
    ticked.clear();
    for (const { package_id } of items) ticked.add(package_id);
    if (next_page_token) toast.warning(selection.onlyFirst({ count: items.length }));
  }
</script>

<section class="card row spread" aria-label={selection.label()}>
  <div class="row">
    <strong role="status">{selection.count({ count: ticked.size })}</strong>
    <Button variant="quiet" busy={selecting.busy} onclick={() => selecting.run({ call: selectAll })}>
      {selection.allThatMatch()}
    </Button>
    <Button variant="quiet" onclick={() => ticked.clear()}>{selection.clear()}</Button>
  </div>
  <div class="row">
    {#each PACKAGE_ACTIONS as one (one)}
      <Button disabled={selecting.busy} onclick={() => (action = one)}>{actionVerbs[one]()}</Button>
    {/each}
  </div>
</section>
{#if action}
  <BulkPackagesDialog
    {action}
    packageIds={[...ticked]}
    ondone={() => ticked.clear()}
    onclose={() => (action = undefined)}
  />
{/if}

<style>
  section {
    position: sticky;
    bottom: 12px;
    z-index: 2;
    padding: 10px 16px;
    box-shadow: var(--shadow-raised);
  }
</style>
