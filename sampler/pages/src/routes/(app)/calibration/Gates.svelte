<script lang="ts">
  import type { Gate, GateReason, LanguageCalibration } from '$contracts/calibration';
  import { DASH } from '$lib/i18n/format';
  import Badge from '$lib/ui/Badge.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { calibration, gateNames, gateReasons, gateStates, gateTargets } from '$sampler/messages/calibration';
  import { languages, terms } from '$sampler/messages/vocabulary';

  const MISS_RATE_LIMIT = 0.05;

  let { gates, results }: { gates: Gate[]; results: LanguageCalibration[] } = $props();

  // The gate reads the measured rate, which few domains leave uncertain.
  const caveats = $derived(
    results
      .map(({ language, held_out }) => ({ language: languages[language](), high: held_out.human_miss_rate.high }))
      .filter(({ high }) => high >= MISS_RATE_LIMIT)
      .map((values) => calibration.unproven(values)),
  );

  const describe = ({ code, language, actual, required }: GateReason) =>
    gateReasons[code]({
      language: language ? languages[language]() : '',
      actual: actual ?? 0,
      required: required ?? 0,
    });
</script>

<Table label={calibration.gates()} rows={gates}>
  {#snippet head()}
    <th>{calibration.gate()}</th>
    <th>{terms.state()}</th>
    <th>{calibration.target()}</th>
    <th>{calibration.missing()}</th>
  {/snippet}
  {#snippet row({ gate, state, reasons })}
    <td>{gateNames[gate]()}</td>
    <td><Badge tone={state === 'passed' ? 'good' : 'warn'}>{gateStates[state]()}</Badge></td>
    <td class="text">{gateTargets[gate]()}</td>
    <td>
      {const lines = $derived(gate === 'thresholds' && state === 'passed' ? caveats : reasons.map(describe))}
      {#each lines as line, index (index)}<div>{line}</div>{:else}{DASH}{/each}
    </td>
  {/snippet}
</Table>
