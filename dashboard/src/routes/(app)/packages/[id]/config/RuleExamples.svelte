<!-- @component Some of the videos that other rules would gain, or lose, each with the value that decides it. -->
<script lang="ts">
  import type { RuleExample } from '$core/contracts/rule-preview';
  import { formatCount } from '$lib/i18n/format';
  import { wordFor } from '$lib/i18n/word-for';
  import { rulePreview } from '$lib/messages/rule-preview';
  import { availabilities } from '$lib/messages/rule-settings';
  import { reasonName } from '$lib/messages/rules';
  import Thumbnail from '$lib/videos/Thumbnail.svelte';
  import { tracePath } from '$lib/videos/video-paths';

  let { change, count, examples }: { change: 'gained' | 'lost'; count: number; examples: RuleExample[] } = $props();

  const title = $derived(rulePreview[change]({ count }));

  function showValue(field: RuleExample['field'], value: string | number): string {
    if (typeof value === 'string') return field === 'availability' ? wordFor(availabilities, value) : value;
    if (field === 'resolution') return `${value}p`;
    if (field === 'duration_seconds') return rulePreview.seconds({ count: value });
    return field === 'year' ? String(value) : formatCount(value);
  }

  function reasonOf(code: string, { field, value }: RuleExample): string {
    const reason = value === null ? reasonName(code) : `${reasonName(code)} · ${showValue(field, value)}`;
    return change === 'gained' ? rulePreview.was({ reason }) : reason;
  }
</script>

<div class="examples">
  <div class="row spread">
    <h4>{title}</h4>
    {#if count > examples.length}<span class="small muted">
        {rulePreview.examples({ count: examples.length })}
      </span>{/if}
  </div>
  {#if examples.length > 0}
    <ul class="small" aria-label={title}>
      {#each examples as video (video.asset_key)}
        <li>
          <Thumbnail {video} />
          <div>
            <!-- A new tab, since leaving would drop what was typed. -->
            <a class="truncate" href={tracePath(video.url)} target="_blank" title={video.title}>
              {video.title ?? video.url}
            </a>
            {#if video.reason_code}<p class="muted">{reasonOf(video.reason_code, video)}</p>{/if}
          </div>
        </li>
      {/each}
    </ul>
  {/if}
</div>

<style>
  .examples,
  ul {
    display: grid;
    align-content: start;
    gap: 8px;
    min-width: 0;
  }
  h4 {
    margin: 0;
    font-size: inherit;
    font-weight: 600;
  }
  li {
    display: grid;
    grid-template-columns: 72px minmax(0, 1fr);
    align-items: center;
    gap: 10px;
    overflow-wrap: anywhere;
  }
  a {
    display: block;
  }
</style>
