<script lang="ts">
  import type { JudgeLanguage } from '$contracts/judgement';
  import type { CalibrationInUse } from '$contracts/sampler';
  import { Resource } from '$lib/api/resource.svelte';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { getChoice } from '$lib/url-state';
  import { api } from '$sampler/api';
  import { formatRatio } from '$sampler/format';
  import { calibration as text } from '$sampler/messages/calibration';
  import { samplerShell } from '$sampler/messages/shell';
  import { languages, terms } from '$sampler/messages/vocabulary';
  import PageHeading from '$sampler/PageHeading.svelte';
  import Gates from './Gates.svelte';
  import LanguageResults from './LanguageResults.svelte';

  const GATE_LANGUAGES = ['zh', 'en', 'ja', 'ko'] as const;
  const LANGUAGES: JudgeLanguage[] = [...GATE_LANGUAGES, 'other'];

  const inUse = new Resource(() => api.endpoint('/calibration'), { refreshMs: false });
  const chosen = $derived(getChoice('language', GATE_LANGUAGES));
  const result = $derived(inUse.data?.calibration?.languages.find(({ language }) => language === chosen));

  function originOf({ file, calibration, settings: { page_sample_count: pages } }: CalibrationInUse) {
    if (!calibration || !file) return text.defaults({ pages });
    return text.fromFile({ file, time: formatTime(calibration.created_at), pages });
  }
</script>

<PageHeading title={samplerShell.calibration()} />
<Panel title={text.gates()} hint={text.gatesHint()} flush resource={inUse}>
  {#snippet children({ gates, calibration })}<Gates {gates} results={calibration?.languages ?? []} />{/snippet}
</Panel>
{#if inUse.data}
  {const { thresholds } = $derived(inUse.data.settings)}
  <Card title={text.thresholds()} hint={originOf(inUse.data)} flush>
    <Table label={text.thresholds()} rows={LANGUAGES}>
      {#snippet head()}
        <th>{terms.language()}</th>
        <th class="number">{text.ssrRatio()}</th>
        <th class="number">{text.csrRatio()}</th>
        <th class="number">{text.newText()}</th>
        <th class="number">{text.minText()}</th>
      {/snippet}
      {#snippet row(language)}
        <td>{languages[language]()}</td>
        <td class="number">{formatRatio(thresholds[language].ssr_ratio)}</td>
        <td class="number">{formatRatio(thresholds[language].csr_ratio)}</td>
        <td class="number">{formatCount(thresholds[language].new_text)}</td>
        <td class="number">{formatCount(thresholds[language].min_text)}</td>
      {/snippet}
    </Table>
  </Card>
  {#if inUse.data.calibration}
    <div class="row">
      <Choice label={terms.language()} param="language" values={GATE_LANGUAGES} name={(code) => languages[code]()} />
    </div>
  {/if}
  {#if result?.domain_count}
    <LanguageResults {result} />
  {:else}
    <Card title={text.results()}>
      <Empty title={inUse.data.calibration ? text.noLabels() : text.notRun()} hint={text.howTo()}>
        <code>crawlbook sampler calibrate labels.csv</code>
      </Empty>
    </Card>
  {/if}
{/if}
