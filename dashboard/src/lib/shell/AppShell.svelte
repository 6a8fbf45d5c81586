<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import type { Caller } from '$core/contracts/people';
  import type { Permission } from '$core/roles';
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { shell } from '$lib/messages/shell';
  import { roles } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import AccountMenu from './AccountMenu.svelte';
  import { setDemo } from './demo-context';
  import DemoBanner from './DemoBanner.svelte';
  import Frame from './Frame.svelte';
  import InboxLink from './InboxLink.svelte';
  import NotForRole from './NotForRole.svelte';

  interface Destination {
    href: string;
    permission: Permission;
    /** Without one the page is guarded, but not in the bar. */
    label?: () => string;
  }

  const NAVIGATION: Destination[] = [
    { href: '/', label: shell.overview, permission: 'read' },
    { href: '/explore', label: shell.explore, permission: 'read' },
    { href: '/boards', label: shell.boards, permission: 'read' },
    { href: '/library', label: shell.library, permission: 'read' },
    { href: '/sources', label: shell.sources, permission: 'read' },
    { href: '/runs', label: shell.runs, permission: 'monitor' },
    { href: '/trace', label: shell.trace, permission: 'read' },
    { href: '/sql', label: shell.sql, permission: 'sql' },
    { href: '/platforms', label: shell.platforms, permission: 'read' },
    { href: '/engineering', label: shell.engineering, permission: 'engineer' },
    { href: '/audit', label: shell.audit, permission: 'audit' },
    { href: '/admin', label: shell.administration, permission: 'administer' },
    { href: '/packages/import', permission: 'operate' },
    { href: '/packages/new', permission: 'operate' },
    { href: '/rule-sets', permission: 'read' },
    { href: '/explain', permission: 'read' },
    { href: '/inbox', permission: 'read' },
    { href: '/alerts', permission: 'read' },
    { href: '/account', permission: 'read' },
  ];

  /** The entry that a page belongs to: the longest one that its path starts with. */
  const destinationOf = (pathname: string): Destination | undefined =>
    NAVIGATION.filter(({ href }) => href === '/' || `${pathname}/`.startsWith(`${href}/`)).sort(
      (a, b) => b.href.length - a.href.length,
    )[0];

  let { session, children }: { session: Caller; children: Snippet } = $props();
  // By the route, not the address: `/%61dmin` opens the same page as `/admin`.
  const current = $derived(destinationOf(page.route.id?.replace('/(app)', '') ?? '/'));
  const needed = $derived(current?.permission ?? 'read');
  setDemo(new Resource(() => (can('read') ? api.endpoint('/demo') : null)));
</script>

<Frame links={NAVIGATION.filter(({ permission }) => can(permission))} current={current?.href}>
  {#snippet tools()}
    {#if can('read')}<InboxLink isCurrent={current?.href === '/inbox'} />{/if}
    <AccountMenu
      name={session.name}
      detail={roles[session.role]()}
      signOut={() => api.delete('/session')}
      links={[
        ...(can('read') ? [{ href: '/alerts', label: shell.subscriptions() }] : []),
        ...(session.user_id
          ? [
              ...(session.tokens_valid_until ? [] : [{ href: '/account', label: shell.changePassword() }]),
              { href: '/account#tokens', label: shell.ownTokens() },
            ]
          : []),
        { href: '/api/docs', label: shell.apiReference(), reloads: true },
      ]}
    />
  {/snippet}
  <DemoBanner />
  {#if can(needed)}{@render children()}{:else}<NotForRole role={session.role} permission={needed} />{/if}
</Frame>
