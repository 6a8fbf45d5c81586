<!-- @component Videos with their chains, each opening to its steps. Only a trace says what became of each. -->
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
  import OpenedVideo from './OpenedVideo.svelte';
  import { runVideosPath, videoKeyOf } from './video-paths';
  import VideoOrigin from './VideoOrigin.svelte';
  import VideoSteps from './VideoSteps.svelte';

  interface Props {
    title: string;
    hint: string;
    list: PagedList<Video>;
    empty: string;
    actions?: Snippet;
    outcome?: Snippet<[Video]>;
  }
  let { outcome, ...panel }: Props = $props();

  const opened = $derived(getOpen('video'));
  const listed = $derived(panel.list.outdated ? undefined : panel.list.data?.items.map(videoKeyOf));
  const unlisted = $derived(listed ? opened.filter((key) => !listed.includes(key)) : []);
  const isOpen = (video: Video) => opened.includes(videoKeyOf(video));
  const toggle = (video: Video) => toggleOpen('video', videoKeyOf(video));
</script>

{#each unlisted as key (key)}<OpenedVideo {key} />{/each}
<ListPanel {...panel} key={videoKeyOf} {isOpen}>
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
        {#if video.title}<strong>{video.title}</strong>{:else}<span class="muted">{videos.untitled()}</span>{/if}
        <div><ExternalLink url={video.original_url} /></div>
        <div class="muted">
          {[platforms[video.platform](), video.author, formatTime(video.started_at)].filter(Boolean).join(' · ')}
        </div>
        <Disclosure label={videos.steps()} open={isOpen(video)} onclick={() => toggle(video)} />
      </div>
    </td>
    <td class="text"><VideoOrigin {video} /></td>
    <td>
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
    </td>
  {/snippet}
  {#snippet detail(video)}<VideoSteps {video} />{/snippet}
</ListPanel>

<style>
  .video {
    min-width: 15rem;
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
    color: var(--muted);
  }
</style>
