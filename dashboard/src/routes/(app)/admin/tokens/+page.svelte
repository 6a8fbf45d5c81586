<script lang="ts">
  import type { IssuedToken, TokenRequest } from '$core/contracts/people';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { admin, tokens } from '$lib/messages/admin';
  import { actorName, roles, terms } from '$lib/messages/vocabulary';
  import RevokeButton from '$lib/tokens/RevokeButton.svelte';
  import SecretDialog from '$lib/tokens/SecretDialog.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { getChoice } from '$lib/url-state';
  import RoleChoice from '../RoleChoice.svelte';

  const STATUSES = ['active', 'revoked'] as const;

  const status = $derived(getChoice('status', STATUSES));
  const list = new PagedList('tokens', (query) => api.endpoint('/tokens', { query: { ...query, status } }));
  let typed = $state<TokenRequest>();
  let issued = $state<IssuedToken>();
</script>

<ListPanel
  title={tokens.title()}
  hint={tokens.hint()}
  {list}
  key={(token) => token.token_id}
  empty={status === 'active' ? tokens.noneActive() : tokens.noneRevoked()}
>
  {#snippet actions()}
    <Choice label={terms.status()} param="status" values={STATUSES} name={(value) => tokens[value]()} />
    <Button variant="primary" onclick={() => (typed = { name: '', role: 'worker' })}>{tokens.add()}</Button>
  {/snippet}
  {#snippet head()}
    <th>{admin.name()}</th>
    <th>{admin.role()}</th>
    <th>{tokens.lastUsed()}</th>
    <th>{admin.created()}</th>
    <th>{tokens.createdBy()}</th>
    <th class="number">
      {#if status === 'revoked'}{tokens.revoked()}{:else}<span class="visually-hidden">{admin.actions()}</span>{/if}
    </th>
  {/snippet}
  {#snippet row(token)}
    <td class="text">
      <strong>{token.name}</strong>
      {#if token.user_id}<p class="small muted">{tokens.personal({ name: token.created_by })}</p>{/if}
    </td>
    <td>{roles[token.role]()}</td>
    <td>{token.last_used_at ? formatTime(token.last_used_at) : admin.never()}</td>
    <td class="muted">{formatTime(token.created_at)}</td>
    <td class="muted">{actorName(token.created_by)}</td>
    <td class="number muted">
      {#if token.revoked_at}
        {formatTime(token.revoked_at)}
      {:else}
        <RevokeButton
          name={token.name}
          call={() => api.delete('/tokens/{token_id}', { path: { token_id: token.token_id } })}
        />
      {/if}
    </td>
  {/snippet}
</ListPanel>

{#if typed}
  {const request = $derived(typed)}
  <FormDialog
    title={tokens.add()}
    verb={admin.create()}
    save={async () => (issued = await api.post('/tokens', { body: request }))}
    onclose={() => (typed = undefined)}
  >
    <Field label={admin.name()} hint={tokens.nameHint()} autocomplete="off" required bind:value={typed.name} />
    <RoleChoice bind:value={typed.role} />
  </FormDialog>
{:else if issued}
  <SecretDialog title={issued.name} label={tokens.token()} secret={issued.token} onclose={() => (issued = undefined)} />
{/if}
