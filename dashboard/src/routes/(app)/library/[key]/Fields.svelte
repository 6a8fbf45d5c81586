<!-- @component A video's fields. Those that others share lead to the library, filtered by them. -->
<script lang="ts">
  import type { LibrarySort, LibraryVideo } from '$core/contracts/library';
  import { DASH } from '$lib/i18n/format';
  import { videoPage } from '$lib/messages/library';
  import { fieldNames, fieldValues } from '$lib/messages/video-fields';
  import Card from '$lib/ui/Card.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import FactGrid from '$lib/ui/FactGrid.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import { fieldText } from '$lib/videos/field-text';
  import { libraryPath } from '$lib/videos/video-paths';

  const SHORT: LibrarySort[] = [
    'duration_seconds',
    'view_count',
    'like_count',
    'width',
    'height',
    'media_bytes',
    'published_at',
    'first_ingested_at',
    'language',
    'availability',
    'age_limit',
    'is_live',
  ];

  let { video }: { video: LibraryVideo } = $props();
  const facts = $derived(SHORT.map((field) => ({ label: fieldNames[field](), value: fieldText(video, field) })));
  const attributes = $derived(video.attributes && Object.entries(video.attributes).map((pair) => pair.join('=')));
</script>

{#snippet links(label: string, filter: string, values: string[] | null)}
  <dt>{label}</dt>
  <dd class="links">
    {#each new Set(values) as value (value)}
      <a href={libraryPath({ [filter]: value })}>{value}</a>
    {:else}
      {values ? fieldValues.none() : DASH}
    {/each}
  </dd>
{/snippet}

<Card title={videoPage.fields()} hint={videoPage.fieldsHint()}>
  <div class="stack">
    <FactGrid {facts} />
    <hr />
    <Facts facts={[]}>
      <dt>{fieldNames.description()}</dt>
      <dd class="description">{video.description === '' ? fieldValues.none() : (video.description ?? DASH)}</dd>
      {@render links(fieldNames.author_id(), 'author_id', video.author_id === null ? null : [video.author_id])}
      {@render links(fieldNames.tags(), 'tag', video.tags)}
      {@render links(fieldNames.categories(), 'category', video.categories)}
      {@render links(fieldNames.attributes(), 'attribute', attributes)}
      {#each ['url', 'thumbnail_url'] as const as field (field)}
        {const url = $derived(video[field])}
        <dt>{fieldNames[field]()}</dt>
        <dd>
          {#if url}<ExternalLink {url} />{:else}{DASH}{/if}
        </dd>
      {/each}
      {#each ['asset_key', 'media_ref', 'thumbnail_ref'] as const as field (field)}
        <dt>{fieldNames[field]()}</dt>
        <dd><code>{video[field] ?? DASH}</code></dd>
      {/each}
    </Facts>
  </div>
</Card>

<style>
  hr {
    width: 100%;
    margin: 0;
    border: 0;
    border-top: 1px solid var(--border);
  }
  .description {
    white-space: pre-line;
  }
  .links {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 6px;
  }
  .links a {
    padding: 0 8px;
    border-radius: 10px;
    background: var(--accent-soft);
  }
</style>
