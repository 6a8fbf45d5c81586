<script lang="ts">
  import { BUSINESS_RULE_IDS } from '$core/business-rules/vocabulary';
  import { PLATFORMS, SOURCE_TYPES } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { ruleName } from '$lib/messages/rules';
  import { videos, videoViews } from '$lib/messages/videos';
  import { isNarrowed } from '$lib/sources/source-filter';
  import Choice from '$lib/ui/Choice.svelte';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import { getChoice, getDayRange, getOption, getParam } from '$lib/url-state';
  import VideoList from '$lib/videos/VideoList.svelte';

  const SHOWN = ['ingested', 'duplicate', 'dropped', 'all'] as const;

  let { packageId }: { packageId: string } = $props();

  const status = $derived(getChoice('status', SHOWN));
  const rule_id = $derived(status === 'dropped' ? getParam('rule') : undefined);
  // A crawler may have rules of its own.
  const rules = $derived([...new Set([...BUSINESS_RULE_IDS, ...(rule_id ? [rule_id] : [])])]);
  const scope = $derived({
    source_id: getParam('source'),
    source_type: getOption('source_type', SOURCE_TYPES),
    run_id: getParam('run'),
  });
  const filter = $derived({
    keyword: getParam('keyword'),
    platform: getOption('platform', PLATFORMS),
    // The range is kept for the way back, and must not hide the videos of a run that lies outside it.
    ...(scope.run_id ? {} : getDayRange()),
  });
  const list = new PagedList('videos', (page) =>
    api.endpoint('/strategy-packages/{package_id}/videos', {
      path: { package_id: packageId },
      query: { ...scope, ...filter, status, rule_id, ...page },
    }),
  );
</script>

<VideoList
  title={rule_id ? videos.rejectedBy({ rule: ruleName(rule_id) }) : videos.title()}
  hint={videos.order()}
  {list}
  empty={status === 'ingested' && !isNarrowed(filter) ? videos.noneYet() : videos.none()}
>
  {#snippet actions()}
    {#if status === 'dropped'}<FilterSelect label={videos.rule()} param="rule" values={rules} name={ruleName} />{/if}
    <Choice label={videos.which()} param="status" values={SHOWN} name={(value) => videoViews[value]()} />
  {/snippet}
</VideoList>
