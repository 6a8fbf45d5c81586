<script lang="ts">
  import { DropdownMenu } from 'bits-ui';
  import { goto } from '$app/navigation';
  import type { Caller } from '$core/contracts/people';
  import { shell } from '$lib/messages/shell';
  import { roles } from '$lib/messages/vocabulary';
  import AccountMenu from './AccountMenu.svelte';

  let { session }: { session: Caller } = $props();
</script>

<AccountMenu name={session.name} detail={roles[session.role]()}>
  {#if session.user_id}
    <DropdownMenu.Item class="item" onSelect={() => goto('/account')}>{shell.changePassword()}</DropdownMenu.Item>
  {/if}
  <DropdownMenu.Item class="item">
    {#snippet child({ props })}
      <a {...props} href="/api/docs" data-sveltekit-reload>{shell.apiReference()}</a>
    {/snippet}
  </DropdownMenu.Item>
</AccountMenu>
