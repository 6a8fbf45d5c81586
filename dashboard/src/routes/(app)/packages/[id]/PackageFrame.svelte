<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import type { PackageWithFigures } from '$core/contracts/packages';
  import type { Resource } from '$lib/api/resource.svelte';
  import { packageText } from '$lib/messages/package';
  import { terms } from '$lib/messages/vocabulary';
  import { setOpenPackage } from '$lib/packages/context';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import StatusBadge from '$lib/packages/StatusBadge.svelte';
  import { packagePath } from '$lib/paths';
  import Badge from '$lib/ui/Badge.svelte';
  import Freshness from '$lib/ui/Freshness.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';

  const TABS: { path: string; label: () => string }[] = [
    { path: '', label: packageText.overview },
    { path: 'daily', label: packageText.daily },
    { path: 'sources', label: packageText.sources },
    { path: 'videos', label: packageText.videos },
    { path: 'budget', label: packageText.budget },
    { path: 'config', label: packageText.config },
  ];

  let {
    pack,
    resource,
    children,
  }: { pack: PackageWithFigures; resource: Resource<PackageWithFigures>; children: Snippet } = $props();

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
    TABS.map((tab) => ({
      label: tab.label(),
      href: packagePath(pack.package_id, tab.path),
      current: tab === open,
    })),
  );
</script>

<PageTitle title={open ? `${open.label()} · ${pack.name}` : pack.name} />
<div class="stack">
  <div class="row spread">
    <div>
      <div class="row">
        <h1>{pack.name}</h1>
        <StatusBadge status={pack.status} />
        <SampleBadge of={pack} />
        {#if pack.has_draft && pack.status !== 'draft'}<a href="{packagePath(pack.package_id, 'config')}#publish">
            <Badge tone="accent">{packageText.hasDraft()}</Badge>
          </a>{/if}
      </div>
      <p class="small muted">
        {terms.owner()}
        {pack.owner} ·
        {pack.version_number === null
          ? packageText.unpublished()
          : packageText.version({ number: pack.version_number })}
      </p>
    </div>
    <Freshness {resource} />
  </div>
  <Tabs label={packageText.tabs()} {tabs} />
  {@render children()}
</div>
