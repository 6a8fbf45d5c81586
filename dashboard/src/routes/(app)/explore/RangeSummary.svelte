<!-- @component Says exactly what is set against what, and leads to why it changed. -->
<script lang="ts">
  import { countDays } from '$core/calendar';
  import type { Explore } from '$core/contracts/explore';
  import type { Scope } from '$lib/explore/scope';
  import { formatDays } from '$lib/explore/wording';
  import { formatDay, formatTime } from '$lib/i18n/format';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { explore } from '$lib/messages/explore';
  import { searchOf } from '$lib/url-state';

  let { scope, data, wantsComparison }: { scope: Scope; data: Explore; wantsComparison: boolean } = $props();

  const sentences = $derived.by(() => {
    const { compare, unfinished_day } = data;
    const range = formatDays(data.range, scope.today);
    const unfinished = unfinished_day ? [explore.unfinished()] : [];
    if (!compare) {
      return [
        explore.alone({ range }),
        ...unfinished,
        ...(wantsComparison && !scope.compare ? [explore.nothingToCompare()] : []),
      ];
    }
    const against = explore.against({ range, compare: formatDays(compare, scope.today) });
    const cut = data.range.until ? data.range : compare;
    if (cut.until) return [against, explore.cut({ day: formatDay(cut.to), time: formatTime(cut.until).slice(11) })];
    const days = countDays({ from: scope.range.from, to: unfinished_day ?? scope.range.to });
    const compared = countDays(compare);
    return [against, ...unfinished, ...(days === compared ? [] : [explore.lengthsDiffer({ days, compared })])];
  });

  const packageId = $derived(scope.filters.package_id?.length === 1 ? scope.filters.package_id[0] : undefined);
  const losesFilters = $derived(Object.keys(scope.filters).length > (packageId ? 1 : 0));
  const explainSearch = $derived(
    searchOf({
      ...scope.range,
      package_id: packageId,
      compare_from: scope.compare?.from,
      compare_to: scope.compare?.to,
    }),
  );
</script>

<div class="row spread small">
  <p class="muted">{joinSentences(sentences)}</p>
  <span>
    <a href="/explain{explainSearch}">{explore.explain()} →</a>
    {#if losesFilters}<span class="muted">{packageId ? explore.ofWholePackage() : explore.ofAllPackages()}</span>{/if}
  </span>
</div>

<style>
  div {
    gap: 2px 16px;
    padding: 11px var(--inset);
    border-bottom: 1px solid var(--border);
  }
  a {
    font-weight: 500;
  }
</style>
