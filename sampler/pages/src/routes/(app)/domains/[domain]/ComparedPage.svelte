<!-- @component One sampled page: its measures beside their thresholds, and its raw text beside the rendered. -->
<script lang="ts">
  import type { EXCERPT_LENGTH, PageEvidence, PageOutcome, Thresholds } from '$contracts/judgement';
  import { formatCount } from '$lib/i18n/format';
  import Badge from '$lib/ui/Badge.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import type { Tone } from '$lib/ui/tone';
  import Columns from '$sampler/Columns.svelte';
  import { formatRatio } from '$sampler/format';
  import { markNewText } from '$sampler/mark-new-text';
  import { evidence, pageOutcomes, pageSources } from '$sampler/messages/evidence';
  import { languages, skeletonFeatures } from '$sampler/messages/vocabulary';
  import SiteText from '$sampler/SiteText.svelte';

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
    </dl>
  {/if}
  {#if page.skeleton_features.length > 0}
    <div class="row small">
      <span class="muted">{evidence.skeleton()}</span>
      {#each page.skeleton_features as feature (feature)}<Badge>{skeletonFeatures[feature]()}</Badge>{/each}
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
  .side {
    display: grid;
    grid-template: auto 1fr / minmax(0, 1fr);
  }
  mark {
    background: color-mix(in srgb, var(--series-2) 28%, transparent);
    color: inherit;
  }
</style>
