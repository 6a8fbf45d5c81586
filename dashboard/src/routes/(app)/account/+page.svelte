<script lang="ts">
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { formatTime } from '$lib/i18n/format';
  import { tokens } from '$lib/messages/admin';
  import { shell } from '$lib/messages/shell';
  import { signInText } from '$lib/messages/sign-in';
  import RepeatedPasswordFields from '$lib/shell/RepeatedPasswordFields.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Field from '$lib/ui/Field.svelte';
  import Form from '$lib/ui/Form.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import OwnTokens from './OwnTokens.svelte';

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

<PageTitle title={tokens.account()} />
<h1>{tokens.account()}</h1>
<div class="columns">
  {#if data.session.tokens_valid_until}
    <Card title={signInText.companyAccount()}>
      <div class="stack">
        <p>{signInText.companyKeeps()}</p>
        <p>{signInText.tokensUntil({ time: formatTime(data.session.tokens_valid_until) })}</p>
      </div>
    </Card>
  {:else}
    <Card title={shell.changePassword()} hint={signInText.changeEffect()}>
      <Form
        {action}
        verb={shell.changePassword()}
        onsubmit={() => action.run({ call: change, done: signInText.changed })}
      >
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
    </Card>
  {/if}
  {#if data.session.user_id}<div id="tokens"><OwnTokens /></div>{/if}
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: 24rem minmax(0, 1fr);
    align-items: start;
    gap: 16px;
  }
  @media (width < 900px) {
    .columns {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
