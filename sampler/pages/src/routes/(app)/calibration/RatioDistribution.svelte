<script lang="ts">
  import type { LanguageCalibration } from '$contracts/calibration';
  import StackedBars from '$lib/charts/StackedBars.svelte';
  import { formatCount } from '$lib/i18n/format';
  import Card from '$lib/ui/Card.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { formatRatio } from '$sampler/format';
  import { calibration } from '$sampler/messages/calibration';
  import { overview } from '$sampler/messages/overview';
  import VerdictBadge from '$sampler/VerdictBadge.svelte';
  import { VERDICT_COLORS, verdictName } from '$sampler/verdicts';

  let { result }: { result: LanguageCalibration } = $props();

  const { distribution, thresholds } = $derived(result);
  const bins = $derived(distribution[0]?.histogram.map((_, bin) => String(bin)) ?? []);
  const startOf = (bin: number) => formatRatio(bin / bins.length);
  const series = $derived(
    distribution.map(({ label, histogram }) => ({
      key: label,
      label: verdictName(label),
      color: VERDICT_COLORS[label],
      values: histogram,
    })),
  );
</script>

<Card
  title={calibration.distribution()}
  hint={calibration.distributionHint({
    ssr: formatRatio(thresholds.ssr_ratio),
    csr: formatRatio(thresholds.csr_ratio),
  })}
  flush
>
  <div>
    <StackedBars
      label={calibration.distribution()}
      periods={bins}
      {series}
      height={220}
      formatTick={(bin) => startOf(Number(bin))}
      formatPeriod={(bin) => `${startOf(Number(bin))}–${startOf(Number(bin) + 1)}`}
    />
  </div>
  <Table label={calibration.distribution()} rows={distribution}>
    {#snippet head()}
      <th>{calibration.label()}</th>
      <th class="number">{overview.domains()}</th>
      <th class="number">P5</th>
      <th class="number">{calibration.median()}</th>
      <th class="number">P95</th>
    {/snippet}
    {#snippet row({ label, domain_count, p5, median, p95 })}
      <td><VerdictBadge verdict={label} /></td>
      <td class="number">{formatCount(domain_count)}</td>
      {#each [p5, median, p95] as ratio, index (index)}<td class="number">{formatRatio(ratio)}</td>{/each}
    {/snippet}
  </Table>
</Card>

<style>
  div {
    padding: 0 var(--inset) 8px;
  }
</style>
