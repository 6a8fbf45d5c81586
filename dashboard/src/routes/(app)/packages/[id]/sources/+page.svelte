<script lang="ts">
  import { getOpenPackage } from '$lib/packages/context';
  import SourceBrowser from '$lib/sources/SourceBrowser.svelte';

  const open = getOpenPackage();
</script>

<SourceBrowser pack={open.current} />
