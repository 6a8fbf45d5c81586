<script lang="ts">
  import type { LanguageCalibration, Rate } from '$contracts/calibration';
  import { formatRate } from '$lib/i18n/format';
  import Badge from '$lib/ui/Badge.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import Table from '$lib/ui/Table.svelte';
  import Columns from '$sampler/Columns.svelte';
  import { calibration, fitOutcomes } from '$sampler/messages/calibration';
  import { skeletonFeatures, terms } from '$sampler/messages/vocabulary';
  import VerdictBadge from '$sampler/VerdictBadge.svelte';
  import Interval from './Interval.svelte';
  import RatioDistribution from './RatioDistribution.svelte';

  const FIT_TONES = {
    fitted: 'good',
    defaults_confirmed: 'good',
    too_few_labels: 'warn',
    target_missed: 'bad',
  } as const;

  let { result }: { result: LanguageCalibration } = $props();

  const { held_out: heldOut, least_sample_count: least } = $derived(result);
</script>

{#snippet rateStat(label: string, { rate, low, high }: Rate)}
  <Stat {label} value={formatRate(rate)} note={rate === null ? undefined : `${formatRate(low)}–${formatRate(high)}`} />
{/snippet}

<Card title={calibration.results()} hint={calibration.rateHint()} flush>
  {#snippet actions()}<Badge tone={FIT_TONES[result.fit]}>{fitOutcomes[result.fit]()}</Badge>{/snippet}
  <StatGrid columns={4}>
    {@render rateStat(calibration.missRate(), heldOut.miss_rate)}
    {@render rateStat(calibration.reachableMissRate(), heldOut.reachable_miss_rate)}
    {@render rateStat(calibration.humanMissRate(), heldOut.human_miss_rate)}
    {@render rateStat(calibration.falseAlarmRate(), heldOut.false_alarm_rate)}
    <Stat
      label={calibration.labelled()}
      value={result.domain_count}
      note={calibration.human({ count: result.human_count })}
    />
    <Stat label={calibration.heldOut()} value={heldOut.domain_count} />
    <Stat label={calibration.unreachable()} value={result.unreachable_domains.length} />
    <Stat label={calibration.otherLanguage()} value={result.other_language_count} />
  </StatGrid>
</Card>
<RatioDistribution {result} />
<Columns>
  <Card title={calibration.skeleton()} flush>
    <Table label={calibration.skeleton()} rows={result.skeleton}>
      {#snippet head()}
        <th>{calibration.feature()}</th>
        <th class="number">{calibration.hitRate()}</th>
        <th class="number">{calibration.falseHitRate()}</th>
      {/snippet}
      {#snippet row({ feature, hit_rate, false_hit_rate })}
        <td>{skeletonFeatures[feature]()}</td>
        <td class="number"><Interval of={hit_rate} /></td>
        <td class="number"><Interval of={false_hit_rate} /></td>
      {/snippet}
    </Table>
  </Card>
  <div class="stack" style:align-content="start">
    <Card
      title={calibration.convergence()}
      hint={least === null ? calibration.unsettled() : calibration.leastSamples({ count: least })}
      flush
    >
      <Table label={calibration.convergence()} rows={result.convergence}>
        {#snippet head()}
          <th>{calibration.samples()}</th>
          <th class="number">{calibration.agreement()}</th>
          <th class="number">{calibration.missRate()}</th>
          <th class="number">{calibration.falseAlarmRate()}</th>
        {/snippet}
        {#snippet row(step)}
          <td>{step.sample_count}</td>
          <td class="number"><Interval of={step.agreement} /></td>
          <td class="number"><Interval of={step.miss_rate} /></td>
          <td class="number"><Interval of={step.false_alarm_rate} /></td>
        {/snippet}
      </Table>
    </Card>
    {#if heldOut.mistakes.length > 0}
      <Card title={calibration.mistakes()} flush>
        <Table label={calibration.mistakes()} rows={heldOut.mistakes}>
          {#snippet head()}
            <th>{terms.domain()}</th>
            <th>{calibration.label()}</th>
            <th>{terms.verdict()}</th>
          {/snippet}
          {#snippet row({ domain, label, verdict })}
            <td class="text">{domain}</td>
            <td><VerdictBadge verdict={label} /></td>
            <td><VerdictBadge {verdict} /></td>
          {/snippet}
        </Table>
      </Card>
    {/if}
  </div>
</Columns>
