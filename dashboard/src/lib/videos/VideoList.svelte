<!-- @component Videos with their chains, each opening to its steps, as a table or a grid. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Video } from '$core/contracts/videos';
  import type { PagedList } from '$lib/api/paged-list.svelte';
  import { DASH, formatTime } from '$lib/i18n/format';
  import { trace, videos } from '$lib/messages/videos';
  import { ids, platforms } from '$lib/messages/vocabulary';
  import Disclosure from '$lib/ui/Disclosure.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import { getOpen, toggleOpen } from '$lib/url-state';
  import { formatDuration, formatViews } from './field-text';
  import OpenedVideo from './OpenedVideo.svelte';
  import { libraryVideoPath, runVideosPath, videoKeyOf } from './video-paths';
  import VideoGrid from './VideoGrid.svelte';
  import VideoOrigin from './VideoOrigin.svelte';
  import VideoOutcome from './VideoOutcome.svelte';
  import VideoSteps from './VideoSteps.svelte';

  interface Props {
    title: string;
    hint: string;
    list: PagedList<Video>;
    empty: string;
    actions?: Snippet;
    /** A first column of the table, in which a trace says what became of each. */
    outcome?: Snippet<[Video]>;
    layout?: 'table' | 'grid';
  }
  let { outcome, layout = 'table', ...panel }: Props = $props();

  const opened = $derived(getOpen('video'));
  const listed = $derived(panel.list.outdated ? undefined : panel.list.data?.items.map(videoKeyOf));
  const unlisted = $derived(listed ? opened.filter((key) => !listed.includes(key)) : []);
  const isOpen = (video: Video) => opened.includes(videoKeyOf(video));
  const toggle = (video: Video) => toggleOpen('video', videoKeyOf(video));
  const pageOf = ({ asset_key }: Video) => (asset_key ? libraryVideoPath(asset_key) : undefined);
  const joined = (...parts: (string | null | false)[]) => parts.filter(Boolean).join(' · ');
  const figuresOf = ({ duration_seconds, view_count }: Video) =>
    joined(
      duration_seconds !== null && formatDuration(duration_seconds),
      view_count !== null && formatViews(view_count),
    );
</script>

{#snippet chain(video: Video)}
  <dl>
    <dt>{ids.task_id()}</dt>
    <dd>{video.task_id ?? DASH}</dd>
    <dt>{ids.run_id()}</dt>
    <dd>
      {#if video.is_package_deleted}{video.run_id}{:else}<a href={runVideosPath(video)}>{video.run_id}</a>{/if}
    </dd>
    <dt>{ids.candidate_id()}</dt>
    <dd>{video.candidate_id}</dd>
    <dt>{ids.asset_id()}</dt>
    <dd>{video.asset_id ?? DASH}</dd>
  </dl>
{/snippet}

{#snippet detail(video: Video)}<VideoSteps {video} />{/snippet}

{#snippet grid(items: Video[])}
  <VideoGrid label={panel.title} {items} key={videoKeyOf} href={pageOf} {isOpen} {detail}>
    {#snippet more(video)}
      <div class="origin">
        <div class="truncate" title={video.original_url}><ExternalLink url={video.original_url} /></div>
        {#if video.status !== 'ingested'}<div><VideoOutcome {video} /></div>{/if}
        <div><VideoOrigin {video} /></div>
        {@render chain(video)}
      </div>
      <Disclosure label={videos.steps()} open={isOpen(video)} onclick={() => toggle(video)} />
    {/snippet}
  </VideoGrid>
{/snippet}

{#each unlisted as key (key)}<OpenedVideo {key} />{/each}
<ListPanel {...panel} key={videoKeyOf} {isOpen} {detail} grid={layout === 'grid' ? grid : undefined}>
  {#snippet head()}
    {#if outcome}<th>{trace.outcome()}</th>{/if}
    <th>{videos.video()}</th>
    <th>{videos.source()}</th>
    <th>{videos.chain()}</th>
  {/snippet}
  {#snippet row(video)}
    {#if outcome}<td class="text">{@render outcome(video)}</td>{/if}
    <td class="text">
      <div class="video">
        <svelte:element this={video.asset_key ? 'a' : 'span'} class="title" href={pageOf(video)}>
          {#if video.title}<strong>{video.title}</strong>{:else}<span class="muted">{videos.untitled()}</span>{/if}
        </svelte:element>
        <div><ExternalLink url={video.original_url} /></div>
        <div class="muted">
          {joined(platforms[video.platform](), video.author, formatTime(video.started_at))}
        </div>
        <div class="muted">{figuresOf(video)}</div>
        <Disclosure label={videos.steps()} open={isOpen(video)} onclick={() => toggle(video)} />
      </div>
    </td>
    <td class="text"><VideoOrigin {video} /></td>
    <td>
      {@render chain(video)}
    </td>
  {/snippet}
</ListPanel>

<style>
  .video {
    min-width: 15rem;
  }
  .title {
    color: var(--text);
  }
  .origin {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin: 6px 0 2px;
    padding-top: 6px;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
  strong {
    font-size: 0.875rem;
    font-weight: 550;
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: 1px 10px;
    font: 0.75rem/1.5 var(--font-code);
  }
  dt {
    white-space: nowrap;
    color: var(--muted);
  }
</style>
