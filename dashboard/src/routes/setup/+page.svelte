<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { signInText } from '$lib/messages/sign-in';
  import EntryPage from '$lib/shell/EntryPage.svelte';
  import RepeatedPasswordFields from '$lib/shell/RepeatedPasswordFields.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  const token = $derived(new URLSearchParams(page.url.hash.slice(1)).get('token'));
  const action = new Action({ inline: true });
  const credentials = $state({ username: '', password: '' });
  let repeated = $state('');

  async function createAdmin(token: string) {
    if (repeated !== credentials.password) throw new Error(signInText.mismatch());
    await api.post('/setup', { body: { token, ...credentials }, anonymous: true });
    await goto('/', { replaceState: true });
  }
</script>

<EntryPage title={signInText.setupTitle()}>
  {#if token}
    <p class="muted">{signInText.setupIntro()}</p>
    <Form {action} verb={signInText.setupTitle()} onsubmit={() => action.run({ call: () => createAdmin(token) })}>
      <Field
        label={signInText.username()}
        autocomplete="username"
        autocapitalize="none"
        required
        bind:value={credentials.username}
      />
      <RepeatedPasswordFields label={signInText.password()} bind:value={credentials.password} bind:repeated />
    </Form>
  {:else}
    <Notice>{signInText.setupNeeded()}</Notice>
  {/if}
</EntryPage>
