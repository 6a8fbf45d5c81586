<script lang="ts">
  import type { CompanyRefusalCode } from '$core/contracts/people';
  import { localPath } from '$core/local-path';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { companyRefusals, signInText } from '$lib/messages/sign-in';
  import EntryPage from '$lib/shell/EntryPage.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { getOption, getParam, searchOf } from '$lib/url-state';

  const setup = api.get('/setup', { anonymous: true }).catch(() => undefined);
  const company = api.get('/session/oidc', { anonymous: true }).catch(() => undefined);
  const refusal = $derived(getOption('error', Object.keys(companyRefusals) as CompanyRefusalCode[]));
  const action = new Action({ inline: true });
  const credentials = $state({ username: '', password: '' });

  async function enter() {
    await api.post('/session', { body: credentials, anonymous: true });
    // A full load, because `next` may be a page of the server's, such as the API reference.
    location.replace(localPath(getParam('next'), location.origin));
  }
</script>

<EntryPage title={signInText.title()}>
  {#await setup then status}
    {#if status?.needed}<Notice>{signInText.setupNeeded()}</Notice>{/if}
  {/await}
  {#if refusal && !action.error}<Notice tone="bad">{companyRefusals[refusal]()}</Notice>{/if}
  {#await company then offer}
    {#if offer?.start_url}
      <div class="stack" data-sveltekit-reload>
        <Button variant="primary" href={offer.start_url + searchOf({ next: getParam('next') })}>
          {offer.label ? signInText.withProvider({ name: offer.label }) : signInText.withCompany()}
        </Button>
        <p class="small muted" style:text-align="center">{signInText.orPassword()}</p>
      </div>
    {/if}
  {/await}
  <Form {action} verb={signInText.title()} onsubmit={() => action.run({ call: enter })}>
    <Field
      label={signInText.username()}
      autocomplete="username"
      autocapitalize="none"
      required
      bind:value={credentials.username}
    />
    <Field
      label={signInText.password()}
      type="password"
      autocomplete="current-password"
      required
      bind:value={credentials.password}
    />
  </Form>
</EntryPage>
