<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import { engineering } from '$lib/messages/engineering';
  import PageTitle from '$lib/ui/PageTitle.svelte';
  import Tabs from '$lib/ui/Tabs.svelte';

  const OWN = ['quality', 'unassigned', 'backfills', 'revisions', 'maintenance'] as const;
  const ELSEWHERE = ['trace', 'audit'] as const;

  let { children }: { children: Snippet } = $props();

  const tab = (label: string, href: string) => ({ label, href, current: page.url.pathname === href });
  const tabs = $derived([
    ...OWN.map((name) => tab(engineering[name](), `/engineering/${name}`)),
    ...ELSEWHERE.map((name) => tab(engineering[name](), `/${name}`)),
  ]);
</script>

<PageTitle title={tabs.find(({ current }) => current)?.label ?? engineering.title()} />
<h1>{engineering.title()}</h1>
<Tabs label={engineering.title()} {tabs} />
{@render children()}
