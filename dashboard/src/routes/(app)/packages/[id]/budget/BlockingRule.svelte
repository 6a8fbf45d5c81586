<!-- @component A rule that rejects nearly everything in the package, with the ways to its evidence and its setting. -->
<script lang="ts">
  import type { DayRange } from '$core/calendar';
  import type { BlockingRule } from '$core/contracts/suggestions';
  import SplitBar from '$lib/charts/SplitBar.svelte';
  import { formatDay, formatShare } from '$lib/i18n/format';
  import { joinSentences } from '$lib/i18n/join-sentences';
  import { reasonName, ruleName } from '$lib/messages/rules';
  import { blockingRule as text, evidence } from '$lib/messages/suggestions';
  import { getOpenPackage } from '$lib/packages/context';
  import { packagePath, versionPath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import { ruleVideosPath } from '$lib/videos/video-paths';
  import { KIND_COLORS } from './suggestion-kinds';

  let { rule, range }: { rule: BlockingRule; range: DayRange } = $props();

  const open = getOpenPackage();
  const { rule_id, rejected_count: rejected, reached_count: reached, set_by } = $derived(rule);
  const sentences = $derived([
    text.evidence({
      runs: rule.run_count,
      since: formatDay(rule.since),
      rejected,
      reached,
      reason: reasonName(rule.reason_code),
    }),
    set_by ? text.setBy({ number: set_by.version_number, time: formatDay(set_by.published_at) }) : text.ofCrawler(),
  ]);
</script>

<Card title={text.title({ rule: ruleName(rule_id) })} hint={text.hint()}>
  <div class="stack">
    <p>{joinSentences(sentences)}</p>
    <div class="picture small muted">
      <SplitBar parts={[{ value: rejected, color: KIND_COLORS.rejected }]} scale={reached} />
      {evidence.rejectedPart({ share: formatShare(rejected, reached) })}
    </div>
    <div class="row">
      {#if set_by}
        {#if can('operate')}
          <Button variant="primary" href="{packagePath(open.id, 'config')}#rule-{rule_id}">{text.openRule()}</Button>
        {/if}
        <Button href={versionPath(open.id, set_by.version_number)}>
          {text.openVersion({ number: set_by.version_number })}
        </Button>
      {/if}
      <Button href={ruleVideosPath(open.id, rule_id, { from: rule.since, to: range.to })}>{text.openVideos()}</Button>
    </div>
  </div>
</Card>

<style>
  .picture {
    display: grid;
    gap: 3px;
    max-width: 24rem;
  }
</style>
