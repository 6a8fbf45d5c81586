<script lang="ts">
  import { goto } from '$app/navigation';
  import { localPath } from '$core/local-path';
  import { Action } from '$lib/api/action.svelte';
  import { signInText } from '$lib/messages/sign-in';
  import EntryPage from '$lib/shell/EntryPage.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import { getParam } from '$lib/url-state';
  import { api } from '$sampler/api';
  import { samplerShell } from '$sampler/messages/shell';

  // In the fragment, which reaches no server's log.
  const linkedToken = () => new URLSearchParams(location.hash.slice(1)).get('token');

  const action = new Action({ inline: true });
  const credentials = $state({ token: linkedToken() ?? '', name: '' });

  async function enter() {
    await api.post('/session', { body: credentials, anonymous: true });
    await goto(localPath(getParam('next'), location.origin), { replaceState: true, invalidateAll: true });
  }
</script>

<svelte:window onhashchange={() => (credentials.token = linkedToken() ?? credentials.token)} />

<EntryPage title={signInText.title()}>
  <Form {action} verb={signInText.title()} onsubmit={() => action.run({ call: enter })}>
    <Field
      label={samplerShell.name()}
      hint={samplerShell.nameHint()}
      autocomplete="username"
      maxlength={100}
      required
      bind:value={credentials.name}
    />
    <Field
      label={samplerShell.token()}
      hint={samplerShell.tokenHint()}
      type="password"
      autocomplete="current-password"
      required
      bind:value={credentials.token}
    />
  </Form>
</EntryPage>
