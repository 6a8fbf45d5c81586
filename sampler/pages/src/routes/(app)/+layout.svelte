<script lang="ts">
  import type { Snippet } from 'svelte';
  import { page } from '$app/state';
  import type { SamplerSession } from '$contracts/sampler';
  import AccountMenu from '$lib/shell/AccountMenu.svelte';
  import Frame from '$lib/shell/Frame.svelte';
  import { api } from '$sampler/api';
  import { samplerShell } from '$sampler/messages/shell';

  const LINKS = [
    { href: '/', label: samplerShell.overview },
    { href: '/domains', label: samplerShell.domains },
    { href: '/tasks', label: samplerShell.tasks },
    { href: '/robots', label: samplerShell.robots },
    { href: '/claims', label: samplerShell.claims },
    { href: '/calibration', label: samplerShell.calibration },
    { href: '/tables', label: samplerShell.tables },
  ];

  let { data, children }: { data: { operator: SamplerSession }; children: Snippet } = $props();
</script>

<Frame links={LINKS} current="/{page.url.pathname.split('/')[1]}">
  {#snippet tools()}<AccountMenu
      name={data.operator.name}
      detail={samplerShell.signedIn()}
      signOut={() => api.delete('/session')}
    />{/snippet}
  {@render children()}
</Frame>
