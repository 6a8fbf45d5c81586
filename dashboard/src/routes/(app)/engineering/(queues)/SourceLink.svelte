<!-- @component A source's name, which leads to its videos, over the name of its package. -->
<script lang="ts">
  import type { NamedSource } from '$core/contracts/queues';
  import { sourceVideosPath } from '$lib/videos/video-paths';
  import PackageLink from '../PackageLink.svelte';

  let { of }: { of: NamedSource } = $props();
</script>

{#if of.package.is_deleted}
  {of.name}
{:else}
  <a href={sourceVideosPath({ ...of, package_id: of.package.package_id })}>{of.name}</a>
{/if}
<p class="muted"><PackageLink of={of.package} /></p>

<style>
  p :global(a) {
    color: inherit;
  }
</style>
