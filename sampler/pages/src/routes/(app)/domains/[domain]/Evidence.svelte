<script lang="ts">
  import type { JudgeSettings, PageEvidence } from '$contracts/judgement';
  import { DASH } from '$lib/i18n/format';
  import Card from '$lib/ui/Card.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import ExternalLink from '$lib/ui/ExternalLink.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { evidence, pageSources, setAsideReasons, pageOutcomes } from '$sampler/messages/evidence';
  import { skeletonFeatures, terms } from '$sampler/messages/vocabulary';
  import ComparedPage from './ComparedPage.svelte';
  import FailedCalls from './FailedCalls.svelte';

  let { pages, thresholds }: { pages: PageEvidence[]; thresholds?: JudgeSettings['thresholds'] } = $props();

  const compared = $derived(pages.filter(({ outcome }) => outcome !== 'set_aside'));
  const setAside = $derived(pages.filter(({ outcome }) => outcome === 'set_aside'));
</script>

{#if pages.length === 0}
  <Card title={evidence.title()}><Empty title={evidence.none()} /></Card>
{:else if compared.length > 0}
  <Card title={evidence.title()} hint={evidence.hint()} flush>
    {#each compared as page, index (index)}
      <ComparedPage {page} thresholds={thresholds?.[page.language ?? 'other']} />
    {/each}
  </Card>
{/if}
{#if setAside.length > 0}
  <Card title={evidence.setAside()} flush>
    <Table label={evidence.setAside()} rows={setAside}>
      {#snippet head()}
        <th>{evidence.page()}</th>
        <th>{terms.reason()}</th>
        <th>{evidence.foundBy()}</th>
        <th class="number">{terms.status()}</th>
        <th>{evidence.skeleton()}</th>
        <th>{evidence.excerpt()}</th>
      {/snippet}
      {#snippet row(page)}
        <td class="text">
          <ExternalLink url={page.url} />
          {#if page.failed_data_calls?.length}<div class="small">
              <FailedCalls calls={page.failed_data_calls} />
            </div>{/if}
        </td>
        <td>{page.set_aside_reason ? setAsideReasons[page.set_aside_reason]() : pageOutcomes.set_aside()}</td>
        <td class="muted">{pageSources[page.found_by]()}</td>
        <td class="number">{page.status ?? DASH}</td>
        <td class="text">{page.skeleton_features.map((feature) => skeletonFeatures[feature]()).join(' · ') || DASH}</td>
        {const excerpt = $derived(page.rendered_excerpt || page.raw_excerpt)}
        <td class="muted"><div class="truncate" title={excerpt}>{excerpt || DASH}</div></td>
      {/snippet}
    </Table>
  </Card>
{/if}

<style>
  .truncate {
    max-width: 22rem;
  }
</style>
