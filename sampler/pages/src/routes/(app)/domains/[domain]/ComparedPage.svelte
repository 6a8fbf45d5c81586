<!-- @component One sampled page: its measures beside their thresholds, and its raw text beside the rendered. -->
<script lang="ts">
  import type { EXCERPT_LENGTH, ItemKind, PageEvidence, PageOutcome, Thresholds } from '$contracts/judgement';
  import { formatCount } from '$lib/i18n/format';
  import Badge from '$lib/ui/Badge.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import type { Tone } from '$lib/ui/tone';
  import Columns from '$sampler/Columns.svelte';
  import { formatRatio } from '$sampler/format';
  import { markNewText } from '$sampler/mark-new-text';
  import { doubts, evidence, itemKinds, pageOutcomes, pageSources, waitingSigns } from '$sampler/messages/evidence';
  import { languages, skeletonFeatures } from '$sampler/messages/vocabulary';
  import SiteText from '$sampler/SiteText.svelte';
  import FailedCalls from './FailedCalls.svelte';

  const LONGEST_EXCERPT: typeof EXCERPT_LENGTH = 1500;
  const TONES: Record<PageOutcome, Tone> = {
    client_built: 'accent',
    doubtful: 'warn',
    static: 'good',
    thin: 'neutral',
    set_aside: 'neutral',
  };

  let { page, thresholds }: { page: PageEvidence; thresholds?: Thresholds } = $props();

  const { measures } = $derived(page);
  const items = $derived(
    Object.entries(measures?.content?.items ?? {}).filter(([, { kept, added }]) => kept + added > 0),
  );
  const lang = $derived(page.language && page.language !== 'other' ? page.language : undefined);
  const isRawCut = $derived(page.raw_excerpt.length >= LONGEST_EXCERPT);
  const stretches = $derived(markNewText(page.raw_excerpt, page.rendered_excerpt, isRawCut));
</script>

{#snippet measure(label: string, value: string, limit: string | undefined)}
  <div>
    <dt class="muted">{label}</dt>
    <dd><strong>{value}</strong> <span class="muted">{limit}</span></dd>
  </div>
{/snippet}

{#snippet caption(side: string, count: number | undefined)}
  <h4 class="small">
    {side}
    {#if count !== undefined}<span class="muted">{evidence.tokens({ count })}</span>{/if}
  </h4>
{/snippet}

<article class="stack" aria-label={page.url}>
  <div class="row">
    <Badge tone={TONES[page.outcome]}>{pageOutcomes[page.outcome]()}</Badge>
    <h3><ExternalLink url={page.url} /></h3>
    <span class="small muted">
      {[pageSources[page.found_by](), page.language && languages[page.language]()].filter(Boolean).join(' · ')}
    </span>
  </div>
  {#if page.doubt}<p>{doubts[page.doubt]()}</p>{/if}
  {#if measures}
    <dl class="small">
      {@render measure(
        evidence.contentRatio(),
        formatRatio(page.content_ratio),
        thresholds &&
          evidence.ratioLimits({ ssr: formatRatio(thresholds.ssr_ratio), csr: formatRatio(thresholds.csr_ratio) }),
      )}
      {@render measure(
        evidence.newText(),
        formatCount(measures.new_shingles),
        thresholds && evidence.newTextLimit({ total: measures.content_shingles, limit: thresholds.new_text }),
      )}
      {@render measure(
        evidence.text(),
        formatCount(measures.rendered_tokens),
        thresholds && evidence.textLimit({ limit: thresholds.min_text }),
      )}
      {@render measure(evidence.wholeRatio(), formatRatio(measures.ratio), evidence.wholeRatioNote())}
      {#if measures.content}
        {@render measure(evidence.prose(), formatCount(measures.content.prose_shingles), evidence.proseNote())}
      {/if}
      {#each items as [kind, { kept, added }] (kind)}
        {@render measure(itemKinds[kind as ItemKind](), evidence.newItems({ count: added }), evidence.items({ kept }))}
      {/each}
    </dl>
  {/if}
  {#if page.skeleton_features.length > 0}
    <div class="row small">
      <span class="muted">{evidence.skeleton()}</span>
      {#each page.skeleton_features as feature (feature)}<Badge>{skeletonFeatures[feature]()}</Badge>{/each}
    </div>
  {/if}
  {#if page.waiting_signs?.length}
    <div class="row small">
      <span class="muted">{evidence.waiting()}</span>
      {#each page.waiting_signs as sign (sign)}<Badge>{waitingSigns[sign]()}</Badge>{/each}
    </div>
  {/if}
  {#if page.failed_data_calls?.length}
    <div class="small">
      <span class="muted">{evidence.failedCalls()}</span>
      <FailedCalls calls={page.failed_data_calls} />
    </div>
  {/if}
  {#if page.new_items?.length}
    <div class="small">
      <span class="muted">{evidence.onlyRendered()}</span>
      <ul aria-label={evidence.onlyRendered()}>
        {#each page.new_items as { kind, url }, index (index)}<li><strong>{itemKinds[kind]()}</strong> {url}</li>{/each}
      </ul>
    </div>
  {/if}
  <Columns>
    <div class="side">
      {@render caption(evidence.raw(), measures?.raw_tokens)}
      <SiteText label={evidence.raw()} {lang}>
        {#if page.raw_excerpt}{page.raw_excerpt}{:else}<span class="muted">{evidence.noText()}</span>{/if}
      </SiteText>
    </div>
    <div class="side">
      {@render caption(evidence.rendered(), measures?.rendered_tokens)}
      <SiteText label={evidence.rendered()} {lang}>
        {#if page.rendered_excerpt}
          {#each stretches as { text, isNew }, index (index)}{#if isNew}<mark>{text}</mark>{:else}{text}{/if}{/each}
        {:else}
          <span class="muted">{page.was_rendered ? evidence.noText() : evidence.notRendered()}</span>
        {/if}
      </SiteText>
    </div>
  </Columns>
</article>

<style>
  article {
    gap: 10px;
    padding: 16px var(--inset) var(--inset);
    border-top: 1px solid var(--border);
  }
  h3 {
    font-size: inherit;
  }
  h4 {
    margin: 0 0 4px;
    font-weight: 600;
  }
  h4 span {
    margin-left: 4px;
    font-weight: 400;
  }
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(15rem, 1fr));
    gap: 6px var(--gap);
  }
  dd span {
    margin-left: 4px;
  }
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
    overflow-wrap: anywhere;
  }
  .side {
    display: grid;
    grid-template: auto 1fr / minmax(0, 1fr);
  }
  mark {
    background: color-mix(in srgb, var(--series-2) 28%, transparent);
    color: inherit;
  }
</style>
