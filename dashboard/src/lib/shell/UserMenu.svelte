<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { DropdownMenu } from 'bits-ui';
  import { goto } from '$app/navigation';
  import type { Caller } from '$core/contracts/people';
  import { Action } from '$lib/api/action.svelte';
  import { signOut } from '$lib/api/session';
  import { shell, themes } from '$lib/messages/shell';
  import { roles } from '$lib/messages/vocabulary';
  import { theme, THEMES } from './theme';

  let { session }: { session: Caller } = $props();

  const action = new Action();
  const leave = () => action.run({ call: () => signOut().then(() => goto('/sign-in', { invalidateAll: true })) });
</script>

<div class="user-menu">
  <DropdownMenu.Root>
    <DropdownMenu.Trigger class="avatar" aria-label={shell.userMenu()}>{[...session.name][0]}</DropdownMenu.Trigger>
    <DropdownMenu.Content class="card menu" align="end" sideOffset={8} preventScroll={false}>
      <div class="who">
        <p><strong>{session.name}</strong></p>
        <p class="small muted">{roles[session.role]()}</p>
      </div>
      <DropdownMenu.Separator class="separator" />
      <DropdownMenu.RadioGroup value={theme.current} aria-label={shell.theme()}>
        {#each THEMES as value (value)}
          <DropdownMenu.RadioItem {value} class="item" onSelect={() => (theme.current = value)}>
            {themes[value]()}
            {#if theme.current === value}<Check size={15} aria-hidden="true" />{/if}
          </DropdownMenu.RadioItem>
        {/each}
      </DropdownMenu.RadioGroup>
      <DropdownMenu.Separator class="separator" />
      {#if session.user_id}
        <DropdownMenu.Item class="item" onSelect={() => goto('/account')}>
          {shell.changePassword()}
        </DropdownMenu.Item>
      {/if}
      <DropdownMenu.Item class="item">
        {#snippet child({ props })}
          <a {...props} href="/api/docs" data-sveltekit-reload>{shell.apiReference()}</a>
        {/snippet}
      </DropdownMenu.Item>
      <DropdownMenu.Item class="item" onSelect={leave}>{shell.signOut()}</DropdownMenu.Item>
    </DropdownMenu.Content>
  </DropdownMenu.Root>
</div>

<style>
  .who {
    padding: 6px 10px;
  }
  .user-menu :global {
    .avatar {
      width: 32px;
      height: 32px;
      padding: 0;
      border: 0;
      border-radius: 50%;
      background: var(--accent-soft);
      color: var(--accent);
      font-weight: 600;
      text-transform: uppercase;
      cursor: pointer;
    }
    .menu {
      z-index: 10;
      width: 13rem;
      padding: 4px;
      outline: 0;
      box-shadow: var(--shadow-raised);
    }
    .separator {
      margin: 4px -4px;
      border-top: 1px solid var(--border);
    }
    .item {
      display: flex;
      align-items: center;
      justify-content: space-between;
      padding: 6px 10px;
      border-radius: var(--radius-small);
      outline-offset: -2px;
      color: inherit;
      text-decoration: none;
      cursor: pointer;
    }
    .item[data-highlighted] {
      background: var(--subtle);
    }
  }
</style>
