<!-- @component What Queries and what accounts fetched and ingested, on one scale. Each leads to its sources. -->
<script lang="ts">
  import { api } from '$lib/api/client';
  import { Resource } from '$lib/api/resource.svelte';
  import { FETCHED_COLOR, INGESTED_COLOR } from '$lib/charts/colors';
  import { formatCount, formatDay, formatRate } from '$lib/i18n/format';
  import { packageOverview as text } from '$lib/messages/funnel';
  import { sourceTypes, terms } from '$lib/messages/vocabulary';
  import { tabPath } from '$lib/packages/tab-path';
  import Panel from '$lib/ui/Panel.svelte';
  import { getDayRange } from '$lib/url-state';

  const TYPES = ['query', 'account'] as const;
  const BARS = [
    { measure: 'candidate_count', name: terms.fetched, color: FETCHED_COLOR },
    { measure: 'ingested_count', name: terms.ingested, color: INGESTED_COLOR },
  ] as const;

  let { packageId }: { packageId: string } = $props();
  const contribution = new Resource(() =>
    api.endpoint('/strategy-packages/{package_id}/contribution', {
      path: { package_id: packageId },
      query: getDayRange(),
    }),
  );
  const range = $derived(contribution.data);
</script>

<Panel
  title={text.capabilities()}
  hint={range && text.capabilitiesHint({ from: formatDay(range.from), to: formatDay(range.to) })}
  resource={contribution}
  height={230}
>
  {#snippet children(data)}
    {const scale = $derived(Math.max(1, data.query.candidate_count, data.account.candidate_count))}
    <div class="chart">
      {#each TYPES as type (type)}
        <a href={tabPath(packageId, 'sources', { type })}>
          <span class="row spread heading">
            <strong>{sourceTypes[type]()}</strong>
            <span class="small muted">
              {text.sourceCount({ count: data[type].source_count })} · {terms.ingestRate()}
              {formatRate(data[type].ingest_rate)}
            </span>
          </span>
          {#each BARS as { measure, name, color } (measure)}
            <span class="small muted">{name()}</span>
            <span class="track">
              <span
                data-bar="{type} {measure}"
                style:width="{(100 * data[type][measure]) / scale}%"
                style:background={color}
              ></span>
            </span>
            <span class="count">{formatCount(data[type][measure])}</span>
          {/each}
        </a>
      {/each}
    </div>
    <p class="small muted">
      {text.together({
        fetched: data.query.candidate_count + data.account.candidate_count,
        ingested: data.query.ingested_count + data.account.ingested_count,
      })}
    </p>
  {/snippet}
</Panel>

<style>
  .chart {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 4px 14px;
    margin: 0 -10px 8px;
  }
  a {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    align-items: center;
    row-gap: 5px;
    padding: 10px;
    border-radius: var(--radius);
    color: inherit;
    text-decoration: none;
  }
  a:hover {
    background: var(--page);
  }
  .heading {
    grid-column: 1 / -1;
  }
  strong {
    color: var(--accent);
    font-weight: 600;
  }
  strong::after {
    content: ' →' / '';
  }
  .track,
  .track span {
    display: block;
    height: 20px;
    border-radius: 4px;
    background: var(--subtle);
  }
  .count {
    font-weight: 550;
    text-align: right;
  }
</style>
