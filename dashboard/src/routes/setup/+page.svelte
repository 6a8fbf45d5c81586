<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { Action } from '$lib/api/action.svelte';
  import { hasStatus } from '$lib/api/client';
  import { setUp } from '$lib/api/session';
  import { signInText } from '$lib/messages/sign-in';
  import EntryPage from '$lib/shell/EntryPage.svelte';
  import NewPasswordField from '$lib/shell/NewPasswordField.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  const token = $derived(new URLSearchParams(page.url.hash.slice(1)).get('token'));
  const action = new Action({ inline: true });
  const credentials = $state({ username: '', password: '' });
  let repeated = $state('');

  async function createAdmin(token: string) {
    if (repeated !== credentials.password) throw new Error(signInText.mismatch());
    await setUp({ token, ...credentials }).catch((error: unknown) => {
      throw hasStatus(error, 401) || hasStatus(error, 403) ? new Error(signInText.badLink()) : error;
    });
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
      <NewPasswordField label={signInText.password()} bind:value={credentials.password} />
      <Field
        label={signInText.repeatPassword()}
        type="password"
        autocomplete="new-password"
        required
        bind:value={repeated}
      />
    </Form>
  {:else}
    <Notice>{signInText.setupNeeded()}</Notice>
  {/if}
</EntryPage>
