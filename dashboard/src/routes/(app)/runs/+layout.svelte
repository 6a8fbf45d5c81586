<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import { runList as text } from '$lib/messages/run-list';
  import { shell } from '$lib/messages/shell';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';
  import { searchOf } from '$lib/url-state';
  import { getWorkFilters } from './filters';

  let { children }: { children: Snippet } = $props();

  const tab = (label: string, path: string, search = '') => ({
    label,
    href: path + search,
    current: page.params.run === undefined ? page.url.pathname === path : path === '/runs',
  });
  const tabs = $derived([
    tab(text.runs(), '/runs', searchOf(getWorkFilters())),
    tab(text.waiting(), '/runs/waiting', searchOf(getWorkFilters())),
    tab(text.workers(), '/runs/workers'),
  ]);
</script>

<PageTitle title={tabs.find(({ current }) => current)?.label ?? shell.runs()} />
<h1>{shell.runs()}</h1>
<Tabs label={shell.runs()} {tabs} />
{@render children()}
