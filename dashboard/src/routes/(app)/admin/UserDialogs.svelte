<script lang="ts" module>
  import type { User, UserRequest } from '$core/contracts/people';

  export type UserTask = { kind: 'create' } | { kind: 'role' | 'password'; user: User };
</script>

<script lang="ts">
  import { invalidateAll } from '$app/navigation';
  import { page } from '$app/state';
  import { api } from '$lib/api/client';
  import { admin, users } from '$lib/messages/admin';
  import { signInText } from '$lib/messages/sign-in';
  import NewPasswordField from '$lib/shell/NewPasswordField.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import RoleChoice from './RoleChoice.svelte';

  let { task, onclose }: { task: UserTask; onclose: () => void } = $props();
  // svelte-ignore state_referenced_locally (a dialog lives for one task)
  const typed: UserRequest = $state({ username: '', password: '', role: 'user' in task ? task.user.role : 'viewer' });

  const isMe = (user: User) => user.user_id === page.data.session?.user_id;

  async function saveRole(user: User) {
    await api.patch('/users/{user_id}', { path: { user_id: user.user_id }, body: { role: typed.role } });
    if (isMe(user)) await invalidateAll();
  }
</script>

{#if task.kind === 'create'}
  <FormDialog
    title={users.add()}
    verb={admin.create()}
    save={() => api.post('/users', { body: typed })}
    done={() => users.added({ name: typed.username })}
    {onclose}
  >
    <Field
      label={signInText.username()}
      autocomplete="off"
      autocapitalize="none"
      required
      bind:value={typed.username}
    />
    <NewPasswordField label={signInText.password()} bind:value={typed.password} />
    <RoleChoice bind:value={typed.role} />
  </FormDialog>
{:else if task.kind === 'role'}
  {const { user } = $derived(task)}
  <FormDialog
    title={users.roleOf({ name: user.username })}
    verb={admin.save()}
    save={() => saveRole(user)}
    done={admin.saved}
    {onclose}
  >
    {#if isMe(user)}<Notice tone="warn">{users.ownRole()}</Notice>{/if}
    <RoleChoice bind:value={typed.role} />
  </FormDialog>
{:else}
  {const { user } = $derived(task)}
  <FormDialog
    title={users.passwordOf({ name: user.username })}
    verb={users.resetPassword()}
    save={() =>
      api.post('/users/{user_id}/password', { path: { user_id: user.user_id }, body: { password: typed.password } })}
    done={users.passwordReset}
    {onclose}
  >
    <p class="muted">{users.resetEffect()}</p>
    <NewPasswordField label={signInText.newPassword()} bind:value={typed.password} />
  </FormDialog>
{/if}
