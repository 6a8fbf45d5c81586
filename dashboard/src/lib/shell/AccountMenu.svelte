<!-- @component Who is signed in, the theme and signing out. The menu's library is large, so it loads on first use. -->
<script lang="ts">
  import type { Component } from 'svelte';
  import { shell } from '$lib/messages/shell';
  import type { AccountProps } from './AccountDropdown.svelte';

  let account: AccountProps = $props();

  let Dropdown = $state<Component<AccountProps>>();
  async function open() {
    Dropdown = (await import('./AccountDropdown.svelte')).default;
  }
</script>

<div class="user-menu">
  {#if Dropdown}
    <Dropdown {...account} />
  {:else}
    <button
      type="button"
      class="avatar"
      aria-label={shell.userMenu()}
      aria-haspopup="menu"
      aria-expanded="false"
      onclick={open}
    >
      {[...account.name][0]}
    </button>
  {/if}
</div>

<style>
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
