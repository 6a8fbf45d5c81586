<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import type { Caller } from '$core/contracts/people';
  import { demoStatus } from '$lib/api/demo';
  import { Resource } from '$lib/api/resource.svelte';
  import { can } from '$lib/permissions';
  import { setDemo } from './demo-context';
  import DemoBanner from './DemoBanner.svelte';
  import Frame from './Frame.svelte';
  import InboxLink from './InboxLink.svelte';
  import { destinationOf, NAVIGATION } from './navigation';
  import NotForRole from './NotForRole.svelte';
  import UserMenu from './UserMenu.svelte';

  let { session, children }: { session: Caller; children: Snippet } = $props();
  // By the route, not the address: `/%61dmin` opens the same page as `/admin`.
  const current = $derived(destinationOf(page.route.id?.replace('/(app)', '') ?? '/'));
  const needed = $derived(current?.permission ?? 'read');
  setDemo(new Resource(() => (can('read') ? demoStatus() : null)));
</script>

<Frame links={NAVIGATION.filter(({ permission }) => can(permission))} current={current?.href}>
  {#snippet tools()}
    {#if can('read')}<InboxLink isCurrent={current?.href === '/inbox'} />{/if}
    <UserMenu {session} />
  {/snippet}
  <DemoBanner />
  {#if can(needed)}{@render children()}{:else}<NotForRole role={session.role} permission={needed} />{/if}
</Frame>
