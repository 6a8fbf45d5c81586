<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import type { Package } from '$core/contracts/packages';
  import type { Permission } from '$core/roles';
  import type { Resource } from '$lib/api/resource.svelte';
  import { common } from '$lib/messages/common';
  import { packageText } from '$lib/messages/package';
  import { setOpenPackage } from '$lib/packages/context';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import StatusBadge from '$lib/packages/StatusBadge.svelte';
  import { packagePath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';

  const TABS: { path: string; label: () => string; permission: Permission }[] = [
    { path: '', label: packageText.overview, permission: 'read' },
    { path: 'daily', label: packageText.daily, permission: 'read' },
    { path: 'sources', label: packageText.sources, permission: 'read' },
    { path: 'videos', label: packageText.videos, permission: 'read' },
    { path: 'config', label: packageText.config, permission: 'read' },
  ];

  let { pack, resource, children }: { pack: Package; resource: Resource<Package>; children: Snippet } = $props();

  setOpenPackage({
    get id() {
      return pack.package_id;
    },
    get current() {
      return pack;
    },
  });

  const open = $derived(TABS.find(({ path }) => path === (page.url.pathname.split('/')[3] ?? '')));
  const tabs = $derived(
    TABS.filter(({ permission }) => can(permission)).map((tab) => ({
      label: tab.label(),
      href: packagePath(pack.package_id, tab.path),
      current: tab === open,
    })),
  );
</script>

<PageTitle title={open ? `${open.label()} · ${pack.name}` : pack.name} />
<div class="stack">
  <div class="row spread">
    <div class="row">
      <h1>{pack.name}</h1>
      <StatusBadge status={pack.status} />
      <SampleBadge of={pack} />
      {#if pack.has_draft && pack.status !== 'draft'}<Badge>{packageText.hasDraft()}</Badge>{/if}
    </div>
    <Freshness {resource} />
  </div>
  <Tabs label={packageText.tabs()} {tabs} />
  {#if can(open?.permission ?? 'read')}{@render children()}{:else}<Empty title={common.forbidden()} />{/if}
</div>
