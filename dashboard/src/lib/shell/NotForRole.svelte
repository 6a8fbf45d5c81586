<script lang="ts">
  import { rolesWith, type Permission, type Role } from '$core/roles';
  import { shell } from '$lib/messages/shell';
  import { roles } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';

  let { role, permission }: { role: Role; permission: Permission } = $props();
  const allowed = $derived(rolesWith(permission).map((name) => roles[name]()));
</script>

<PageTitle title={shell.notForRole()} />
<div class="stack">
  <h1>{shell.notForRole()}</h1>
  <p class="muted">{shell.notForRoleHint({ role: roles[role](), allowed: allowed.join(' / ') })}</p>
  {#if can('read')}<Button href="/">{shell.backToOverview()}</Button>{/if}
</div>

<style>
  div {
    justify-items: center;
    padding-block: 14vh;
    text-align: center;
  }
</style>
