<!-- @component The steps of a new package once its draft is saved. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import type { Package } from '$core/contracts/packages';
  import { Resource } from '$lib/api/resource.svelte';
  import { newPackage } from '$lib/messages/config';
  import { importing } from '$lib/messages/importing';
  import { publishing } from '$lib/messages/publishing';
  import BasicsCard from '$lib/packages/BasicsCard.svelte';
  import DraftSources from '$lib/packages/DraftSources.svelte';
  import ImportCard from '$lib/packages/ImportCard.svelte';
  import PublishCard from '$lib/packages/PublishCard.svelte';
  import { settingsOf } from '$lib/packages/draft';
  import { SettingsEditor } from '$lib/packages/settings-editor.svelte';
  import type { Users } from '$lib/packages/users.svelte';
  import { packagePath } from '$lib/paths';
  import Button from '$lib/ui/Button.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import { setParams } from '$lib/url-state';
  import { hasSources, stepOf, STEPS } from './steps';

  let { pack, users }: { pack: Package; users: Users } = $props();

  const step = $derived(stepOf(pack));
  const settings = new Resource(() => (step === 'basics' ? settingsOf(pack) : null));
  const editor = new SettingsEditor(() => pack.package_id, settings);
  let isImportUnfinished = $state(false);
  const obstacle = $derived.by(() => {
    if (step === 'basics') return editor.isDirty ? newPackage.unsaved() : undefined;
    if (isImportUnfinished) return importing.unfinished();
    return hasSources(pack) ? undefined : newPackage.needsSources();
  });

  const move = (by: number) => setParams({ step: STEPS[STEPS.indexOf(step) + by] });
  const finish = () => goto(packagePath(pack.package_id), { replaceState: true });

  // An old link may name a package that has been published since.
  $effect(() => {
    if (pack.status !== 'draft') void finish();
  });
</script>

<div class="stack">
  {#if step === 'basics'}
    {#if settings.data}<BasicsCard {editor} {users} />{:else}<Loaded resource={settings}><div></div></Loaded>{/if}
  {:else if step === 'import'}
    <ImportCard packageId={pack.package_id} bind:isUnfinished={isImportUnfinished} />
  {:else}
    <PublishCard {pack} users={users.items} onpublished={finish} />
    <DraftSources packageId={pack.package_id} />
  {/if}
  <p role="status">
    {obstacle ?? publishing.contents({ queries: pack.query_count, accounts: pack.account_count })}
    <span class="muted">{newPackage.kept()}</span>
  </p>
  <div class="row spread">
    <Button variant="quiet" href="/">{newPackage.later()}</Button>
    <div class="row">
      {#if step !== 'basics'}<Button onclick={() => move(-1)}>{newPackage.back()}</Button>{/if}
      {#if step !== 'publish'}
        <Button variant="primary" disabled={Boolean(obstacle)} onclick={() => move(1)}>{newPackage.next()}</Button>
      {/if}
    </div>
  </div>
</div>
