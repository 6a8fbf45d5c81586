<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { signInText } from '$lib/messages/sign-in';
  import { localPath } from '$lib/paths';
  import EntryPage from '$lib/shell/EntryPage.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { getParam } from '$lib/url-state';

  const setup = api.get('/setup', { anonymous: true }).catch(() => undefined);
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
