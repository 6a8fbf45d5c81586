<script lang="ts">
  import { config, newPackage } from '$lib/messages/config';
  import { importing } from '$lib/messages/importing';
  import { shell } from '$lib/messages/shell';
  import { openPackage } from '$lib/packages/open-package.svelte';
  import { Users } from '$lib/packages/users.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Steps from '$lib/ui/Steps.svelte';
  import { getParam } from '$lib/url-state';
  import DraftSteps from './DraftSteps.svelte';
  import FirstStep from './FirstStep.svelte';
  import { stepOf, STEPS } from './steps';

  let { data } = $props();

  // The draft's id and the step are in the URL, so a reload or a link carries on from the same place.
  const id = $derived(getParam('package'));
  const draft = openPackage(() => id);
  const pack = $derived(draft.outdated ? undefined : draft.data);
  const users = new Users();
</script>

<PageTitle title={shell.newPackage()} />
<div class="stack flow">
  <h1>
    {shell.newPackage()}{#if pack}<span class="muted">&nbsp;· {pack.name}</span>{/if}
  </h1>
  <Steps
    label={newPackage.steps()}
    steps={[config.basics(), importing.title(), newPackage.review()]}
    current={pack ? STEPS.indexOf(stepOf(pack)) : 0}
  />
  {#if id}
    <Loaded resource={draft}>
      {#snippet children(loaded)}
        {#key loaded.package_id}<DraftSteps pack={loaded} {users} />{/key}
      {/snippet}
    </Loaded>
  {:else}
    <FirstStep creator={data.session} {users} />
  {/if}
</div>

<style>
  .flow {
    width: 100%;
    max-width: 50rem;
    margin: 0 auto;
  }
</style>
