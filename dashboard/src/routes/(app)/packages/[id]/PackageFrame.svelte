<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import type { PackageWithFigures } from '$core/contracts/packages';
  import { Resource } from '$lib/api/resource.svelte';
  import { guardLeaving } from '$lib/leave-guard';
  import { packageText } from '$lib/messages/package';
  import { terms } from '$lib/messages/vocabulary';
  import DataAge from '$lib/monitoring/DataAge.svelte';
  import { setOpenPackage } from '$lib/packages/context';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { settingsOf } from '$lib/packages/draft';
  import { SettingsEditor } from '$lib/packages/settings-editor.svelte';
  import StatusBadge from '$lib/packages/StatusBadge.svelte';
  import { tabPath } from '$lib/packages/tab-path';
  import Badge from '$lib/ui/Badge.svelte';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';
  import { getDayRange } from '$lib/url-state';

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

  const open = $derived(TABS.find(({ path }) => path === (page.url.pathname.split('/')[3] ?? '')));
  const settings = new Resource(() => (open?.path === 'config' ? settingsOf(pack) : null));
  const newEditor = () => new SettingsEditor(() => pack.package_id, settings);
  const editors = { basics: newEditor(), rules: newEditor(), business: newEditor(), platforms: newEditor() };
  const hasUnsaved = $derived(Object.values(editors).some((editor) => editor.isDirty));

  setOpenPackage({
    settings,
    editors,
    get hasUnsaved() {
      return hasUnsaved;
    },
    get id() {
      return pack.package_id;
    },
    get current() {
      return pack;
    },
  });

  guardLeaving({
    wouldLose: (to) => hasUnsaved && to?.params?.id !== pack.package_id,
    effect: packageText.leaveEffect,
    discard() {
      for (const editor of Object.values(editors)) editor.revert();
    },
  });

  const tabs = $derived(
    TABS.map((tab) => ({
      label: tab.label(),
      href: tabPath(pack.package_id, tab.path, tab === open ? getDayRange() : {}),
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
        {#if pack.has_draft && pack.status !== 'draft'}<a href="{tabPath(pack.package_id, 'config')}#publish">
            <Badge tone="accent">{packageText.hasDraft()}</Badge>
          </a>{/if}
        {#if hasUnsaved}
          <a href={tabPath(pack.package_id, 'config')}><Badge tone="warn">{packageText.hasUnsaved()}</Badge></a>
        {/if}
      </div>
      <p class="small muted">
        {terms.owner()}
        {pack.owner} ·
        {pack.version_number === null
          ? packageText.unpublished()
          : packageText.version({ number: pack.version_number })}
      </p>
    </div>
    <DataAge {resource} />
  </div>
  <Tabs label={packageText.tabs()} {tabs} />
  {@render children()}
</div>
