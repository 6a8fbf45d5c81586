<!-- @component The first cell of a source's row: what it is, and the ways into it. -->
<script lang="ts">
  import type { SourceWithFigures } from '$core/contracts/sources';
  import { breakdown } from '$lib/messages/runs';
  import { origins, sources } from '$lib/messages/sources';
  import { platforms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import { tabPath } from '$lib/packages/tab-path';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import { sourceVideosPath } from '$lib/videos/video-paths';
  import Disclosure from '$lib/ui/Disclosure.svelte';
  import { categoriesOf } from './source-text';

  interface Props {
    source: SourceWithFigures;
    withPackage: boolean;
    open: boolean;
    ontoggle: () => void;
  }
  let { source, withPackage, open, ontoggle }: Props = $props();
</script>

<div class="identity">
  {#if source.source_type === 'query'}
    <a class="name" href={sourceVideosPath(source)}><strong>{source.query_text}</strong></a>
    <div class="muted">{platforms[source.platform]()} · {categoriesOf(source)} · {origins[source.origin]()}</div>
    <code class="muted" title={sources.queryId()}>{source.source_id}</code>
  {:else}
    <div><strong>{source.account_name}</strong> <span class="muted">{source.handle}</span></div>
    <div class="muted">{platforms[source.platform]()} · {categoriesOf(source)}</div>
    <div><ExternalLink url={source.account_url} /></div>
  {/if}
  {#if withPackage}
    <div><a href={tabPath(source.package_id, 'sources')}>{source.package_name}</a> <SampleBadge of={source} /></div>
  {/if}
  <div class="row">
    <Disclosure
      label={source.source_type === 'query' ? breakdown.title() : sources.viewDetails()}
      {open}
      onclick={ontoggle}
    />
    <a href={sourceVideosPath(source)}>{sources.viewVideos()}</a>
  </div>
</div>

<style>
  .identity {
    display: grid;
    justify-items: start;
    gap: 1px;
    min-width: 15rem;
  }
  .name {
    color: inherit;
  }
  strong {
    font-size: 0.875rem;
    font-weight: 550;
  }
  .row {
    gap: 0 14px;
  }
</style>
