<script lang="ts">
  import { openPackage } from '$lib/packages/open-package.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import PackageFrame from './PackageFrame.svelte';

  let { params, children: tab } = $props();
  const resource = openPackage(() => params.id);
</script>

<Loaded {resource} height={420}>
  {#snippet children(pack)}
    {#key pack.package_id}<PackageFrame {pack} {resource}>{@render tab()}</PackageFrame>{/key}
  {/snippet}
</Loaded>
