<!-- @component A random few of one day's ingested videos. The URL names the draw, so a link shows the same ones. -->
<script lang="ts">
  import type { Day } from '$core/contracts/figures';
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import { formatDay } from '$lib/i18n/format';
  import { daily } from '$lib/messages/daily';
  import { videos } from '$lib/messages/videos';
  import { platforms } from '$lib/messages/vocabulary';
  import { tabPath } from '$lib/packages/tab-path';
  import Button from '$lib/ui/Button.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import { getParam, setParams } from '$lib/url-state';

  const SIZE = 9;

  let { packageId, day, closable }: { packageId: string; day: Day; closable: boolean } = $props();

  const draw = $derived(Number(getParam('draw')) || 0);
  const sample = new Resource(
    () =>
      api.endpoint('/strategy-packages/{package_id}/videos:sample', {
        path: { package_id: packageId },
        query: { day: day.business_day, size: SIZE, seed: String(draw) },
      }),
    UNHURRIED,
  );
  const isCountsOnly = $derived(day.undeduplicated_count > 0);
  const drawAgain = () => setParams({ draw: String(draw + 1) }, { replaceState: true, inPlace: true });
  const close = () => setParams({ day: undefined, draw: undefined }, { inPlace: true });
</script>

<Panel
  title={daily.sample({ day: formatDay(day.business_day) })}
  resource={sample}
  isEmpty={({ items }) => items.length === 0}
  empty={isCountsOnly ? daily.noDetail() : daily.noVideos()}
  emptyHint={isCountsOnly ? daily.noDetailHint() : undefined}
>
  {#snippet actions()}
    {#if day.ingested_count - day.undeduplicated_count > SIZE}
      <Button onclick={drawAgain}>{daily.drawAgain()}</Button>
    {/if}
    <Button href={tabPath(packageId, 'videos', { from: day.business_day, to: day.business_day })}>
      {daily.allVideos()}
    </Button>
    {#if closable}<Button variant="quiet" onclick={close}>{daily.close()}</Button>{/if}
  {/snippet}
  {#snippet children({ items })}
    {#if isCountsOnly}<p class="small muted">{videos.notListed({ count: day.undeduplicated_count })}</p>{/if}
    <ul>
      {#each items as video (`${video.run_id} ${video.candidate_id}`)}
        <li>
          <div class="truncate" title={video.title}>
            <ExternalLink url={video.original_url} label={video.title || undefined} />
          </div>
          <div class="small muted truncate">
            {[platforms[video.platform](), video.author, video.source_label].filter(Boolean).join(' · ')}
          </div>
        </li>
      {/each}
    </ul>
  {/snippet}
</Panel>

<style>
  p {
    margin-bottom: 8px;
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(20rem, 100%), 1fr));
    gap: 8px;
    list-style: none;
  }
  li {
    padding: 9px 12px;
    border: 1px solid var(--border);
    border-radius: var(--radius-small);
  }
</style>
