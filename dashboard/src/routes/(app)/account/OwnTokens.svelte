<script lang="ts">
  import type { IssuedToken } from '$core/contracts/people';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { admin, tokens } from '$lib/messages/admin';
  import { shell } from '$lib/messages/shell';
  import RevokeButton from '$lib/tokens/RevokeButton.svelte';
  import SecretDialog from '$lib/tokens/SecretDialog.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';

  const list = new PagedList('tokens', (query) =>
    api.endpoint('/session/tokens', { query: { ...query, status: 'active' } }),
  );
  let typed = $state<{ name: string }>();
  let issued = $state<IssuedToken>();
</script>

<ListPanel
  title={shell.ownTokens()}
  hint={tokens.ownHint()}
  {list}
  key={(token) => token.token_id}
  empty={tokens.noneOwn()}
>
  {#snippet actions()}
    <Button variant="primary" onclick={() => (typed = { name: '' })}>{tokens.add()}</Button>
  {/snippet}
  {#snippet head()}
    <th>{admin.name()}</th>
    <th>{tokens.lastUsed()}</th>
    <th><span class="visually-hidden">{admin.actions()}</span></th>
  {/snippet}
  {#snippet row({ token_id, name, last_used_at, created_at })}
    <td class="text">
      <strong>{name}</strong>
      <p class="small muted">{formatTime(created_at)}</p>
    </td>
    <td class="used">{last_used_at ? formatTime(last_used_at) : admin.never()}</td>
    <td class="number">
      <RevokeButton {name} call={() => api.delete('/session/tokens/{token_id}', { path: { token_id } })} />
    </td>
  {/snippet}
</ListPanel>

{#if typed}
  {const request = $derived(typed)}
  <FormDialog
    title={tokens.add()}
    verb={admin.create()}
    save={async () => (issued = await api.post('/session/tokens', { body: request }))}
    onclose={() => (typed = undefined)}
  >
    <Field label={admin.name()} hint={tokens.ownNameHint()} autocomplete="off" required bind:value={typed.name} />
  </FormDialog>
{:else if issued}
  <SecretDialog title={issued.name} label={tokens.token()} secret={issued.token} onclose={() => (issued = undefined)} />
{/if}

<style>
  /* It may wrap, so that Revoke stays in view on a phone. */
  td.used {
    white-space: normal !important;
  }
</style>
