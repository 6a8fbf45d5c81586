<script lang="ts">
  import type { DomainRule } from '$contracts/sampler';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import FactGrid, { type Fact } from '$lib/ui/FactGrid.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import { formatRatio } from '$sampler/format';
  import { rule as text } from '$sampler/messages/domains';
  import { overview } from '$sampler/messages/overview';
  import { languages, reasons, schedulerActions, terms, verdictSources } from '$sampler/messages/vocabulary';
  import VerdictBadge from '$sampler/VerdictBadge.svelte';

  let { rule }: { rule: DomainRule } = $props();

  const facts: Fact[] = $derived([
    { label: overview.action(), value: schedulerActions[rule.verdict]() },
    { label: terms.source(), value: verdictSources[rule.source]() },
    { label: terms.language(), value: rule.language && languages[rule.language]() },
    { label: terms.ratio(), value: formatRatio(rule.ratio) },
    { label: terms.renders(), value: rule.evidence && formatCount(rule.evidence.render_count) },
    { label: terms.judgedAt(), value: formatTime(rule.judged_at) },
    { label: terms.nextCheck(), value: formatTime(rule.next_check_at) },
    ...(rule.failure_count > 0 ? [{ label: text.failures(), value: formatCount(rule.failure_count) }] : []),
    ...(rule.exported_at ? [{ label: terms.exported(), value: formatTime(rule.exported_at) }] : []),
    { label: 'robots.txt', value: rule.domain, href: `/robots?${new URLSearchParams({ keyword: rule.domain })}` },
  ]);
</script>

<div class="stack">
  <div class="row">
    <VerdictBadge verdict={rule.verdict} />
    {#if !rule.overrule}<h2>{reasons[rule.reason_code]()}</h2>{/if}
  </div>
  {#if rule.overrule}
    {const { actor, reason, at } = $derived(rule.overrule)}
    {const base = $derived(`${rule.base_verdict} · ${reasons[rule.reason_code]()}`)}
    <Notice tone="warn">{text.overruledBy({ actor, reason, base, time: formatTime(at) })}</Notice>
  {/if}
  {#if rule.hint}
    <Notice>{text.hintedBy({ claimant: rule.hint.claimant, time: formatTime(rule.hint.at) })} {rule.hint.note}</Notice>
  {/if}
  <FactGrid {facts} />
</div>
