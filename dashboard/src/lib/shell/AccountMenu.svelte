<!-- @component Who is signed in, the theme and signing out. `children` are further items, of the class `item`. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { DropdownMenu } from 'bits-ui';
  import type { Snippet } from 'svelte';
  import { goto } from '$app/navigation';
  import { Action } from '$lib/api/action.svelte';
  import { shell, themes } from '$lib/messages/shell';
  import { theme, THEMES } from './theme';

  interface Props {
    name: string;
    detail: string;
    signOut: () => Promise<unknown>;
    children?: Snippet;
  }
  let { name, detail, signOut, children }: Props = $props();

  const action = new Action();
  const leave = () => action.run({ call: () => signOut().then(() => goto('/sign-in', { invalidateAll: true })) });
</script>

<div class="user-menu">
  <DropdownMenu.Root>
    <DropdownMenu.Trigger class="avatar" aria-label={shell.userMenu()}>{[...name][0]}</DropdownMenu.Trigger>
    <DropdownMenu.Content class="card menu" align="end" sideOffset={8} preventScroll={false}>
      <div class="who">
        <p><strong>{name}</strong></p>
        <p class="small muted">{detail}</p>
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
      {@render children?.()}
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
