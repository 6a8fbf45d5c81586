<!-- @component A source as a link to its runs and videos, over what kind of source it is. -->
<script lang="ts">
  import type { NamedSource } from '$core/contracts/overlap';
  import { budget } from '$lib/messages/budget';
  import { platforms, sourceStatuses } from '$lib/messages/vocabulary';
  import { getOpenPackage } from '$lib/packages/context';
  import { sourceVideosPath } from '$lib/videos/video-paths';

  let { source, detail }: { source: NamedSource; detail?: string } = $props();
  const open = getOpenPackage();
  const facts = $derived([
    platforms[source.platform](),
    budget[source.source_type](),
    detail,
    source.is_deleted && sourceStatuses.deleted(),
  ]);
</script>

<div>
  <a href={sourceVideosPath({ ...source, package_id: open.id })}>{source.label}</a>
  <p class="small muted">{facts.filter(Boolean).join(' · ')}</p>
</div>

<style>
  a {
    font-weight: 550;
    overflow-wrap: anywhere;
  }
</style>
