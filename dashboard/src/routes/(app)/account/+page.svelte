<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { shell } from '$lib/messages/shell';
  import { signInText } from '$lib/messages/sign-in';
  import RepeatedPasswordFields from '$lib/shell/RepeatedPasswordFields.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';

  const BLANK = { current_password: '', new_password: '', repeated: '' };

  let { data } = $props();
  const action = new Action({ inline: true });
  let typed = $state({ ...BLANK });

  async function change() {
    const { repeated, ...passwords } = typed;
    if (repeated !== passwords.new_password) throw new Error(signInText.mismatch());
    await api.post('/session/password', { body: passwords });
    typed = { ...BLANK };
  }
</script>

<PageTitle title={shell.changePassword()} />
<div class="card stack">
  <h1>{shell.changePassword()}</h1>
  <p class="muted">{signInText.changeEffect()}</p>
  <Form {action} verb={shell.changePassword()} onsubmit={() => action.run({ call: change, done: signInText.changed })}>
    <!-- Tells a password manager whose password this is. -->
    <input hidden readonly autocomplete="username" value={data.session.name} />
    <Field
      label={signInText.currentPassword()}
      type="password"
      autocomplete="current-password"
      required
      bind:value={typed.current_password}
    />
    <RepeatedPasswordFields
      label={signInText.newPassword()}
      bind:value={typed.new_password}
      bind:repeated={typed.repeated}
    />
  </Form>
</div>

<style>
  div {
    width: min(26rem, 100%);
    margin-inline: auto;
    padding: 26px;
  }
</style>
