<!-- @component The packages that wrote a video, each with the sources that found it. -->
<script lang="ts">
  import type { LibraryRecord } from '$core/contracts/library';
  import { videoPage } from '$lib/messages/library';
  import { videos } from '$lib/messages/videos';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { packagePath } from '$lib/paths';
  import Badge from '$lib/ui/Badge.svelte';
  import Card from '$lib/ui/Card.svelte';
  import type { Params } from '$lib/url-state';
  import { libraryPath, sourceVideosPath } from '$lib/videos/video-paths';

  let { packages }: { packages: LibraryRecord['packages'] } = $props();
</script>

{#snippet others(name: string, filter: Params)}
  <a class="small others" href={libraryPath(filter)} aria-label={videoPage.alsoFromLabel({ name })}>
    {videoPage.alsoFrom()}
  </a>
{/snippet}

<Card title={videoPage.packages()}>
  <ul class="stack">
    {#each packages as pack (pack.package_id)}
      {const { package_id, package_name, is_deleted } = $derived(pack)}
      <li>
        <div class="row">
          {#if is_deleted}
            <strong>{package_name}</strong> <Badge>{videos.deleted()}</Badge>
          {:else}
            <a href={packagePath(package_id)}><strong>{package_name}</strong></a>
          {/if}
          <SampleBadge of={pack} />
          {#if !is_deleted}{@render others(package_name, { package_id })}{/if}
        </div>
        <ul class="sources">
          {#each pack.sources as source (source.source_id)}
            <li class="row small">
              <span class="muted">{videos[source.source_type]()}</span>
              {#if is_deleted}
                {source.source_label}
              {:else}
                <a href={sourceVideosPath({ ...source, package_id })}>{source.source_label}</a>
                {#if source.is_deleted}<Badge>{videos.deleted()}</Badge>{/if}
                {@render others(source.source_label, { source_id: source.source_id })}
              {/if}
            </li>
          {/each}
        </ul>
      </li>
    {/each}
  </ul>
</Card>

<style>
  ul {
    list-style: none;
    overflow-wrap: anywhere;
  }
  strong {
    font-weight: 550;
  }
  .sources {
    display: grid;
    gap: 6px;
    margin-top: 6px;
    padding-left: 12px;
    border-left: 2px solid var(--border);
  }
  .others {
    margin-left: auto;
    color: var(--muted);
  }
</style>
