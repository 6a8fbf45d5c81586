<script lang="ts">
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { Resource } from '$lib/api/resource.svelte';
  import { DASH, formatTime } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import Badge from '$lib/ui/Badge.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import ListPanel from '$lib/ui/ListPanel.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import { getChoice, getParam } from '$lib/url-state';
  import DomainLink from '$sampler/DomainLink.svelte';
  import { api } from '$sampler/api';
  import { formatRatio } from '$sampler/format';
  import { domains } from '$sampler/messages/domains';
  import { samplerShell } from '$sampler/messages/shell';
  import { languages, reasons, terms, verdictSources } from '$sampler/messages/vocabulary';
  import PageHeading from '$sampler/PageHeading.svelte';
  import SubmitDomains from '$sampler/SubmitDomains.svelte';
  import VerdictBadge from '$sampler/VerdictBadge.svelte';
  import { VERDICTS } from '$sampler/verdicts';

  const CHOICES = ['all', ...VERDICTS] as const;

  const chosen = $derived(getChoice('verdict', CHOICES));
  const filter = $derived({ keyword: getParam('keyword'), verdict: chosen === 'all' ? undefined : chosen });
  const list = new PagedList('domains', (query) => api.endpoint('/domains', { query: { ...filter, ...query } }));
  const counts = new Resource(() => api.endpoint('/summary'));
</script>

<PageHeading title={samplerShell.domains()} hint={terms.ratioHint()} resource={list}><SubmitDomains /></PageHeading>
<div class="row">
  <SearchBox label={terms.search()} />
  <Choice
    label={terms.verdict()}
    param="verdict"
    values={CHOICES}
    name={(value) => (value === 'all' ? common.all() : value)}
  />
</div>
{#if counts.data?.task_count}
  <Notice>{domains.waiting({ count: counts.data.task_count })} <a href="/tasks">{domains.seeTasks()}</a></Notice>
{/if}
<ListPanel
  title={samplerShell.domains()}
  hideTitle
  {list}
  key={({ domain }) => domain}
  empty={filter.keyword || filter.verdict ? terms.noMatch() : domains.none()}
>
  {#snippet head()}
    <th>{terms.domain()}</th>
    <th>{terms.verdict()}</th>
    <th>{terms.reason()}</th>
    <th>{terms.language()}</th>
    <th class="number">{terms.ratio()}</th>
    <th>{terms.judgedAt()}</th>
    <th>{terms.nextCheck()}</th>
  {/snippet}
  {#snippet row(rule)}
    <td class="text"><DomainLink domain={rule.domain} /></td>
    <td>
      <VerdictBadge verdict={rule.verdict} />
      {#if rule.exported_at}<Badge>{terms.exported()}</Badge>{/if}
    </td>
    <td>{rule.source === 'overrule' ? verdictSources.overrule() : reasons[rule.reason_code]()}</td>
    <td>{rule.language ? languages[rule.language]() : DASH}</td>
    <td class="number">{formatRatio(rule.ratio)}</td>
    <td class="muted">{formatTime(rule.judged_at)}</td>
    <td class="muted">{formatTime(rule.next_check_at)}</td>
  {/snippet}
</ListPanel>
