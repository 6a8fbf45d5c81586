<script lang="ts">
  import { BUSINESS_RULE_IDS } from '$core/business-rules/vocabulary';
  import type { Video, VideoList as Answer } from '$core/contracts/videos';
  import { PLATFORMS, SOURCE_TYPES, STAGES } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { UNHURRIED } from '$lib/api/resource.svelte';
  import { formatCount } from '$lib/i18n/format';
  import { ruleName } from '$lib/messages/rules';
  import { stepStages, videos, videoViews } from '$lib/messages/videos';
  import { isNarrowed } from '$lib/sources/source-filter';
  import Choice from '$lib/ui/Choice.svelte';
  import FilterSelect from '$lib/ui/FilterSelect.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { getChoice, getDayRange, getOption, getParam } from '$lib/url-state';
  import LayoutChoice from '$lib/videos/LayoutChoice.svelte';
  import VideoList from '$lib/videos/VideoList.svelte';

  const SHOWN = ['ingested', 'duplicate', 'pending', 'dropped', 'all'] as const;
  const LAYOUTS = ['table', 'grid'] as const;

  let { packageId }: { packageId: string } = $props();

  const status = $derived(getChoice('status', SHOWN));
  const stage = $derived(status === 'dropped' ? getOption('stage', STAGES) : undefined);
  const mayHaveRule = $derived(status === 'dropped' && (!stage || stage === 'business_passed'));
  const rule_id = $derived(mayHaveRule ? getParam('rule') : undefined);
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
  const list = new PagedList<Video, Pick<Answer, 'counts'>>(
    'videos',
    (page) =>
      api.endpoint('/strategy-packages/{package_id}/videos', {
        path: { package_id: packageId },
        query: { ...scope, ...filter, status, stage, rule_id, with_counts: 'true', ...page },
      }),
    UNHURRIED,
  );

  const counts = $derived(list.outdated ? undefined : list.data?.counts);
  const unlisted = $derived(counts?.counts_only[status] ?? 0);
  const isSearch = $derived(Boolean(filter.keyword || stage || rule_id));

  /** What the tabs hold, as a sum. A search is not counted. */
  const hint = $derived.by(() => {
    if (!counts || counts.listed.all === 0 || isSearch) return videos.order();
    const termOf = (name: (typeof SHOWN)[number]) => `${videoViews[name]()} ${formatCount(counts.listed[name])}`;
    const parts = SHOWN.filter((name) => name !== 'all' && (name === 'ingested' || counts.listed[name] > 0));
    return `${termOf('all')} = ${parts.map(termOf).join(' + ')} · ${videos.order()}`;
  });
  const empty = $derived.by(() => {
    if (unlisted > 0 && !isSearch) return videos.onlyCounted();
    return status === 'ingested' && !isNarrowed(filter) ? videos.noneYet() : videos.none();
  });
</script>

{#if unlisted > 0}
  <Notice tone="neutral">
    {isSearch ? videos.notSearched({ count: unlisted }) : videos.notListed({ count: unlisted })}
  </Notice>
{/if}
<VideoList
  title={rule_id ? videos.rejectedBy({ rule: ruleName(rule_id) }) : videos.title()}
  {hint}
  {list}
  {empty}
  layout={getChoice('layout', LAYOUTS)}
>
  {#snippet actions()}
    {#if status === 'dropped'}
      <FilterSelect label={videos.stage()} param="stage" values={STAGES} name={(value) => stepStages[value]()} />
    {/if}
    {#if mayHaveRule}<FilterSelect label={videos.rule()} param="rule" values={rules} name={ruleName} />{/if}
    <Choice label={videos.which()} param="status" values={SHOWN} name={(value) => videoViews[value]()} />
    <LayoutChoice values={LAYOUTS} />
  {/snippet}
</VideoList>
