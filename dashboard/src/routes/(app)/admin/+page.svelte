<script lang="ts">
  import type { User } from '$core/contracts/people';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { formatTime } from '$lib/i18n/format';
  import { admin, roleDuties, users } from '$lib/messages/admin';
  import { signInText } from '$lib/messages/sign-in';
  import { roles, terms } from '$lib/messages/vocabulary';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getParam } from '$lib/url-state';
  import UserDialogs, { type UserTask } from './UserDialogs.svelte';

  let { data } = $props();
  const list = new PagedList('users', (query) =>
    api.endpoint('/users', { query: { ...query, keyword: getParam('keyword') } }),
  );
  const action = new Action();
  let task = $state.raw<UserTask>();

  const toggle = ({ user_id, username: name, is_disabled }: User) =>
    action.run({
      confirm: is_disabled
        ? undefined
        : { title: users.disableTitle({ name }), effect: users.disableEffect(), verb: admin.disable(), danger: true },
      call: () => api.patch('/users/{user_id}', { path: { user_id }, body: { is_disabled: !is_disabled } }),
      done: admin.saved,
    });
</script>

<ListPanel title={users.title()} hint={users.hint()} {list} key={(user) => user.user_id} empty={users.none()}>
  {#snippet actions()}
    <SearchBox label={users.search()} param="keyword" />
    <Button variant="primary" onclick={() => (task = { kind: 'create' })}>{users.add()}</Button>
  {/snippet}
  {#snippet head()}
    <th>{signInText.username()}</th>
    <th>{admin.role()}</th>
    <th>{terms.status()}</th>
    <th>{users.signsInWith()}</th>
    <th>{users.lastSignIn()}</th>
    <th>{admin.created()}</th>
    <th><span class="visually-hidden">{admin.actions()}</span></th>
  {/snippet}
  {#snippet row(user)}
    <td class="text">
      <strong>{user.username}</strong>
      {#if user.user_id === data.session.user_id}<Badge tone="accent">{users.you()}</Badge>{/if}
    </td>
    <td title={roleDuties[user.role]()}>{roles[user.role]()}</td>
    <td>
      <Badge tone={user.is_disabled ? 'neutral' : 'good'}>
        {user.is_disabled ? admin.disabled() : admin.enabled()}
      </Badge>
    </td>
    <td>
      {#if user.oidc_issuer}
        <span title="{user.oidc_issuer} · {user.oidc_subject}">{signInText.companyAccount()}</span>
        {#if !user.is_disabled}
          <div class="small muted">{users.tokensUntil({ time: formatTime(user.tokens_valid_until) })}</div>
        {/if}
      {:else}
        {signInText.password()}
      {/if}
    </td>
    <td class="muted">{user.last_sign_in_at ? formatTime(user.last_sign_in_at) : admin.never()}</td>
    <td class="muted">{formatTime(user.created_at)}</td>
    <td class="number">
      {#if !user.oidc_issuer}
        <Button variant="quiet" onclick={() => (task = { kind: 'role', user })}>{users.changeRole()}</Button>
        <Button variant="quiet" onclick={() => (task = { kind: 'password', user })}>{users.resetPassword()}</Button>
      {/if}
      <Button variant="quiet" disabled={action.busy} onclick={() => toggle(user)}>
        {user.is_disabled ? admin.enable() : admin.disable()}
      </Button>
    </td>
  {/snippet}
</ListPanel>
{#if task}<UserDialogs {task} onclose={() => (task = undefined)} />{/if}
