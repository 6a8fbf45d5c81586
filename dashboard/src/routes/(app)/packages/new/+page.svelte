<script lang="ts">
  import { goto } from '$app/navigation';
  import { Action } from '$lib/api/action.svelte';
  import { createPackage } from '$lib/api/packages';
  import { config } from '$lib/messages/config';
  import { packageText } from '$lib/messages/package';
  import { shell } from '$lib/messages/shell';
  import { terms } from '$lib/messages/vocabulary';
  import ImportCard from '$lib/packages/ImportCard.svelte';
  import { openPackage } from '$lib/packages/open-package.svelte';
  import PublishCard from '$lib/packages/PublishCard.svelte';
  import { packagePath } from '$lib/paths';
  import Card from '$lib/ui/Card.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Steps from '$lib/ui/Steps.svelte';
  import { getParam, setParams } from '$lib/url-state';

  let { data } = $props();

  const blankForm = () => ({ name: '', owner: data.session.name, description: '' });
  let basics = $state(blankForm());
  const action = new Action({ inline: true });

  // The draft's id is in the URL, so a reload carries on with the same package.
  const id = $derived(getParam('package'));
  const draft = openPackage(() => id);
  const pack = $derived(draft.outdated ? undefined : draft.data);
  const step = $derived(!id ? 0 : pack && pack.query_count + pack.account_count > 0 ? 2 : 1);

  async function create() {
    const { package_id } = await createPackage(basics);
    await setParams({ package: package_id }, { replaceState: true });
    basics = blankForm();
  }
</script>

<PageTitle title={shell.newPackage()} />
<div class="stack flow">
  <h1>
    {shell.newPackage()}{#if pack}<span class="muted">&nbsp;· {pack.name}</span>{/if}
  </h1>
  <Steps label={config.steps()} steps={[config.basics(), config.import(), config.publish()]} current={step} />
  {#if id}
    <Loaded resource={draft}>
      {#snippet children(pack)}
        <div class="stack">
          <ImportCard packageId={id} />
          <PublishCard {pack} onpublished={() => goto(packagePath(pack.package_id))} />
        </div>
      {/snippet}
    </Loaded>
  {:else}
    <Card title={config.basics()}>
      <Form {action} verb={config.saveDraft()} onsubmit={() => action.run({ call: create, done: config.created })}>
        <Field label={config.name()} required maxlength={200} bind:value={basics.name} />
        <Field label={terms.owner()} required maxlength={200} bind:value={basics.owner} />
        <Field label={packageText.description()} multiline required maxlength={5000} bind:value={basics.description} />
      </Form>
    </Card>
  {/if}
</div>

<style>
  .flow {
    width: 100%;
    max-width: 50rem;
    margin: 0 auto;
  }
</style>
