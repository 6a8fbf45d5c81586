<script lang="ts">
  import { metricsOf } from '$lib/api/figures';
  import { Resource } from '$lib/api/resource.svelte';
  import { DASH, formatRate, formatTime } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { funnel } from '$lib/messages/funnel';
  import { packageText } from '$lib/messages/package';
  import { terms } from '$lib/messages/vocabulary';
  import { getOpenPackage } from '$lib/packages/context';
  import Funnel from '$lib/packages/Funnel.svelte';
  import { packagePath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import Card from '$lib/ui/Card.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import RangePicker from '$lib/ui/RangePicker.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { getDayRange } from '$lib/url-state';

  const open = getOpenPackage();
  const pack = $derived(open.current);
  const metrics = new Resource(() => metricsOf(open.id, getDayRange()));
</script>

{#if pack.status === 'draft'}
  <Notice>
    {packageText.draftNotice()}
    {#if can('operate')}<a href={packagePath(open.id, 'config')}>{packageText.goToConfig()}</a>{/if}
  </Notice>
{/if}

<div class="row spread">
  <RangePicker range={metrics.outdated ? undefined : metrics.data} />
  {#if metrics.data?.updated_at}
    <p class="small muted">{common.dataUpdated({ time: formatTime(metrics.data.updated_at) })}</p>
  {/if}
</div>

<Panel title={packageText.figures()} hideTitle flush resource={metrics} height={86}>
  {#snippet children(data)}
    <StatGrid columns={6}>
      <Stat label={terms.queries()} value={pack.query_count} />
      <Stat label={terms.accounts()} value={pack.account_count} />
      <Stat label={terms.fetched()} value={data.candidate_count} />
      <Stat label={terms.notIngested()} value={data.not_ingested_count} />
      <Stat label={terms.ingested()} value={data.ingested_count} />
      <Stat label={terms.ingestRate()} value={formatRate(data.ingest_rate)} />
    </StatGrid>
  {/snippet}
</Panel>

<div class="stack columns">
  <Panel
    title={funnel.title()}
    hint={funnel.hint()}
    resource={metrics}
    height={324}
    isEmpty={(data) => data.candidate_count === 0}
    empty={funnel.empty()}
  >
    {#snippet children(data)}<Funnel metrics={data} />{/snippet}
  </Panel>
  <Card title={packageText.about()}>
    <Facts
      facts={[
        [packageText.description(), pack.description],
        [terms.owner(), pack.owner],
        [terms.categories(), pack.categories.join(' · ') || DASH],
        [
          packageText.currentVersion(),
          pack.version_number === null
            ? packageText.unpublished()
            : packageText.version({ number: pack.version_number }),
        ],
        [packageText.created(), formatTime(pack.created_at)],
        ['package_id', pack.package_id],
      ]}
    />
  </Card>
</div>

<style>
  @media (width >= 1000px) {
    .columns {
      grid-template-columns: minmax(0, 2fr) minmax(0, 1fr);
    }
  }
</style>
