<script lang="ts">
  import type { SourceWithFigures } from '$core/contracts/sources';
  import DayRecords from '$lib/videos/DayRecords.svelte';
  import RunRecords from '$lib/videos/RunRecords.svelte';
  import SourceSummary from './SourceSummary.svelte';

  let { source }: { source: SourceWithFigures } = $props();
</script>

<div class="stack">
  <SourceSummary {source} />
  <DayRecords {source} />
  <RunRecords packageId={source.package_id} filter={{ source_id: source.source_id }} />
</div>
