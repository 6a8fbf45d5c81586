<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import type { Caller } from '$core/contracts/people';
  import { shell } from '$lib/messages/shell';
  import { can } from '$lib/permissions';
  import InboxLink from './InboxLink.svelte';
  import LanguageSwitch from './LanguageSwitch.svelte';
  import Logo from './Logo.svelte';
  import { destinationOf, NAVIGATION } from './navigation';
  import NotForRole from './NotForRole.svelte';
  import UserMenu from './UserMenu.svelte';

  let { session, children }: { session: Caller; children: Snippet } = $props();
  // By the route, not the address: `/%61dmin` opens the same page as `/admin`.
  const current = $derived(destinationOf(page.route.id?.replace('/(app)', '') ?? '/'));
  const needed = $derived(current?.permission ?? 'read');
</script>

<a class="skip card" href="#content">{shell.skip()}</a>
<header>
  <div class="bar page-width">
    <Logo />
    <nav aria-label={shell.navigation()}>
      {#each NAVIGATION.filter(({ permission }) => can(permission)) as { href, label } (href)}
        {#if label}<a {href} aria-current={href === current?.href ? 'true' : undefined}>{label()}</a>{/if}
      {/each}
    </nav>
    <div class="row tools">
      <LanguageSwitch />
      {#if can('read')}<InboxLink isCurrent={current?.href === '/inbox'} />{/if}
      <UserMenu {session} />
    </div>
  </div>
</header>
<main id="content" class="stack page-width">
  {#if can(needed)}{@render children()}{:else}<NotForRole role={session.role} permission={needed} />{/if}
</main>
<footer class="small muted page-width">{shell.timeZone()}</footer>

<style>
  .page-width {
    max-width: 1320px;
    margin: 0 auto;
    padding-inline: clamp(12px, 3vw, 32px);
  }
  header {
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  .bar {
    display: flex;
    align-items: center;
    gap: 4px 24px;
    padding-block: 10px;
  }
  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
  }
  nav a {
    padding: 6px 11px;
    border-radius: var(--radius-small);
    color: var(--muted);
    font-weight: 500;
    white-space: nowrap;
    text-decoration: none;
    outline-offset: -2px;
  }
  nav a:hover,
  nav a[aria-current] {
    background: var(--subtle);
    color: var(--text);
  }
  .tools {
    flex: none;
    margin-left: auto;
  }
  main {
    padding-top: 24px;
  }
  footer {
    padding-block: 24px;
  }
  .skip {
    position: absolute;
    top: -4rem;
    left: 8px;
    padding: 8px 12px;
  }
  .skip:focus {
    top: 8px;
  }
  @media (width < 1080px) {
    .bar {
      flex-wrap: wrap;
    }
    nav {
      order: 1;
      width: 100%;
    }
    nav a {
      padding-inline: 7px;
    }
  }
</style>
