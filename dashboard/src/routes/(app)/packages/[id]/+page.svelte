<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource, UNHURRIED } from '$lib/api/resource.svelte';
  import RevisedDays from '$lib/charts/RevisedDays.svelte';
  import { DASH, formatRate, formatTime } from '$lib/i18n/format';
  import { funnel, packageOverview as text } from '$lib/messages/funnel';
  import { packageText } from '$lib/messages/package';
  import { ids, packageStatuses, terms } from '$lib/messages/vocabulary';
  import { why } from '$lib/messages/why';
  import { getOpenPackage } from '$lib/packages/context';
  import Funnel from '$lib/packages/Funnel.svelte';
  import { tabPath } from '$lib/packages/tab-path';
  import { can } from '$lib/permissions';
  import FailedRuns from '$lib/runs/FailedRuns.svelte';
  import UnservedNotice from '$lib/sources/UnservedNotice.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { getDayRange, searchOf } from '$lib/url-state';
  import Capabilities from './Capabilities.svelte';
  import PeriodDistribution from './PeriodDistribution.svelte';

  const open = getOpenPackage();
  const pack = $derived(open.current);
  const isFailing = $derived(pack.attention_reasons.includes('TASKS_FAILING'));
  const metrics = new Resource(() =>
    api.endpoint('/strategy-packages/{package_id}/metrics', { path: { package_id: open.id }, query: getDayRange() }),
  );
  const unserved = new Resource(
    () => api.endpoint('/strategy-packages/{package_id}/unserved-sources', { path: { package_id: open.id } }),
    UNHURRIED,
  );
</script>

{#if pack.status === 'draft'}
  <Notice>
    {packageText.draftNotice()}
    {#if can('operate')}<a href={tabPath(open.id, 'config')}>{packageText.goToConfig()}</a>{/if}
  </Notice>
{/if}
{#each (!unserved.outdated && unserved.data?.items) || [] as kind (kind.platform + kind.source_type)}
  <UnservedNotice {kind} count={kind.source_count} />
{/each}
{#each pack.attention_reasons as reason (reason)}
  <Notice tone="warn">
    {#if reason === 'INTAKE_COLLAPSED'}
      {text.intakeCollapsed()}
      <a href="/explain{searchOf({ package_id: open.id })}">{text.seeWhy()}</a>
    {:else if reason === 'LOW_INGEST_RATE'}
      {text.lowRate({ rate: formatRate(pack.ingest_rate_7d) })}
      <a href={tabPath(open.id, 'sources')}>{text.seeSources()}</a>
    {:else}
      {text.tasksFailing()}
      {#if !can('monitor')}<a href={tabPath(open.id, 'videos', { view: 'runs', from: undefined })}>
          {text.seeRuns()}
        </a>{/if}
    {/if}
  </Notice>
{/each}
{#if isFailing && can('monitor')}<FailedRuns filter={{ package_id: open.id }} />{/if}

<Card title={text.figures()} hideTitle flush>
  <StatGrid columns={6}>
    <Stat label={terms.queries()} value={pack.query_count} />
    <Stat label={terms.accounts()} value={pack.account_count} />
    <Stat label={text.fetched()} value={pack.candidate_count_7d} />
    <Stat label={text.notIngested()} value={pack.candidate_count_7d - pack.ingested_count_7d} />
    <Stat label={text.ingested()} value={pack.ingested_count_7d} />
    <Stat label={text.ingestedYesterday()} value={pack.ingested_count_yesterday} />
  </StatGrid>
</Card>

<div class="row spread">
  <RangePicker range={metrics.outdated ? undefined : metrics.data} />
  <Button href="/explain{searchOf({ package_id: open.id, ...getDayRange() })}">{why.long()}</Button>
</div>
<RevisedDays packageId={open.id} range={getDayRange()} />

<div class="stack columns">
  <Panel
    title={funnel.title()}
    hint={funnel.hint()}
    resource={metrics}
    height={324}
    isEmpty={(data) => data.candidate_count === 0}
    empty={funnel.empty()}
  >
    {#snippet actions()}
      {#if metrics.data && !metrics.outdated}
        <dl class="row">
          <dt class="small muted">{terms.ingestRate()}</dt>
          <dd><strong>{formatRate(metrics.data.ingest_rate)}</strong></dd>
        </dl>
      {/if}
    {/snippet}
    {#snippet children(data)}<Funnel packageId={open.id} metrics={data} />{/snippet}
  </Panel>
  <Card title={packageText.about()}>
    <Facts
      facts={[
        [text.name(), pack.name],
        [ids.package_id(), pack.package_id],
        [
          packageText.currentVersion(),
          pack.version_number === null
            ? packageText.unpublished()
            : packageText.version({ number: pack.version_number }),
        ],
        [terms.status(), packageStatuses[pack.status]()],
        [terms.owner(), pack.owner],
        [text.categories(), pack.categories.join(' · ') || DASH],
        [text.sports(), pack.sports.join(' · ') || DASH],
        [packageText.description(), pack.description],
        [terms.lastRun(), formatTime(pack.last_run_at)],
        [packageText.created(), formatTime(pack.created_at)],
      ]}
    />
  </Card>
  <Capabilities packageId={open.id} />
  <PeriodDistribution packageId={open.id} />
</div>
{#if !isFailing && can('monitor') && metrics.data}
  <FailedRuns filter={{ package_id: open.id, from: metrics.data.from, to: metrics.data.to }} />
{/if}

<style>
  strong {
    font-size: 1.375rem;
    font-weight: 650;
    letter-spacing: -0.02em;
  }
  @media (width >= 1000px) {
    .columns {
      grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
    }
  }
</style>
