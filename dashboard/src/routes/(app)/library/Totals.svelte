<!-- @component How many videos match, and their hours and bytes as far as those are known. -->
<script lang="ts">
  import type { LibraryTotals } from '$core/contracts/library';
  import type { Resource } from '$lib/api/resource.svelte';
  import { formatCount } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { library } from '$lib/messages/library';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { formatBytes } from '$lib/videos/field-text';

  let { resource, hasSamples }: { resource: Resource<LibraryTotals>; hasSamples: boolean } = $props();

  function formatHours(seconds: number): string {
    const hours = seconds / 3600;
    if (hours > 0 && hours < 0.01) return '< 0.01';
    return formatCount(Number(hours.toFixed(hours < 1 ? 2 : 1)));
  }
</script>

{#snippet sum(label: string, text: string, unknown: number, all: number, without: typeof library.unknownSize)}
  {#if unknown === 0}
    <Stat {label} value={text} />
  {:else if unknown === all}
    <Stat {label} value={null} />
  {:else}
    <Stat {label} value={text}><span class="small muted">{without({ count: unknown })}</span></Stat>
  {/if}
{/snippet}

<Panel title={library.totals()} {resource} height={86} hideTitle flush>
  {#snippet children({ video_count: all, duration_seconds, unknown_duration_count, media_bytes, unknown_size_count })}
    <div class="totals">
      <StatGrid columns={3}>
        <Stat
          label={library.videoCount()}
          value={all}
          note={hasSamples ? common.includesSample() : undefined}
          tone="warn"
        />
        {@render sum(
          library.hours(),
          formatHours(duration_seconds),
          unknown_duration_count,
          all,
          library.unknownDuration,
        )}
        {@render sum(library.size(), formatBytes(media_bytes), unknown_size_count, all, library.unknownSize)}
      </StatGrid>
    </div>
  {/snippet}
</Panel>

<style>
  @media (width < 860px) {
    .totals :global(dl > :first-child) {
      grid-column: 1 / -1;
    }
  }
</style>
