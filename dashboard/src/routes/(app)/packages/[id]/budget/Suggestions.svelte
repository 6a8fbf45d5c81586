<script lang="ts">
  import type { Suggestion, Suggestions } from '$core/contracts/suggestions';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { PagedList } from '$lib/api/paged-list.svelte';
  import { ON_DEMAND } from '$lib/api/resource.svelte';
  import { common } from '$lib/messages/common';
  import { kindHints, suggestionKinds, suggestions as text } from '$lib/messages/suggestions';
  import { getOpenPackage } from '$lib/packages/context';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import Choice from '$lib/ui/Choice.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import Loaded from '$lib/ui/Loaded.svelte';
  import Pager from '$lib/ui/Pager.svelte';
  import { getChoice } from '$lib/url-state';
  import { accept, offerPausingAll, type Offer } from './applying';
  import BlockingRule from './BlockingRule.svelte';
  import { describeTasks, KINDS } from './suggestion-kinds';
  import SuggestionRow from './SuggestionRow.svelte';
  import SuggestionTotals from './SuggestionTotals.svelte';

  const FILTERS = ['all', ...KINDS] as const;

  const open = getOpenPackage();
  const action = new Action();
  const filter = $derived(getChoice('kind', FILTERS));
  const list = new PagedList<Suggestion, Suggestions>(
    'suggestions',
    (query) =>
      api.endpoint('/strategy-packages/{package_id}/suggestions', {
        path: { package_id: open.id },
        query: { ...query, kind: filter === 'all' ? undefined : filter },
      }),
    ON_DEMAND,
  );

  const onaccept = (offer: Offer) => accept(action, open.id, offer);
  const nameFilter = (kind: (typeof FILTERS)[number], { totals }: Suggestions) =>
    kind === 'all'
      ? common.all()
      : text.counted({ name: suggestionKinds[kind](), count: totals.by_kind[kind].source_count });
</script>

<Loaded resource={list} height={360}>
  {#snippet children(data: Suggestions)}
    {const { totals } = $derived(data)}
    {#if data.blocking_rules.length > 0}
      <div class="stack rules">
        {#each data.blocking_rules as rule (rule.rule_id)}<BlockingRule {rule} range={data} />{/each}
      </div>
    {/if}
    {#if totals.running_source_count === 0}
      <div class="card"><Empty title={text.noSources()} hint={text.noSourcesHint()} /></div>
    {:else if totals.source_count + data.blocking_rules.length === 0}
      <div class="card"><Empty title={text.none()} hint={text.noneHint({ count: totals.running_source_count })} /></div>
    {:else if totals.source_count > 0}
      <div class="stack">
        <SuggestionTotals {data} />
        <Choice label={text.kind()} param="kind" values={FILTERS} name={(kind) => nameFilter(kind, data)} />
        {#each KINDS.filter((kind) => data.items.some((item) => item.kind === kind)) as kind (kind)}
          {const total = $derived(totals.by_kind[kind])}
          <Card title={suggestionKinds[kind]()} hint={kindHints[kind]()} flush>
            {#snippet actions()}
              {#if kind !== 'saturated' && total.source_count > 1}
                {const offer = $derived(offerPausingAll(kind, total, data))}
                <span class="small">
                  {describeTasks(total.tasks_saved_30d)} · {text.loses({ count: total.lost_count })}
                </span>
                {#if can('operate')}
                  <Button variant="primary" disabled={action.busy} onclick={() => onaccept(offer)}>
                    {offer.question.verb}
                  </Button>
                {/if}
              {/if}
            {/snippet}
            <ul>
              {#each data.items.filter((item) => item.kind === kind) as suggestion (suggestion.source_id)}
                <SuggestionRow {suggestion} range={data} busy={action.busy} {onaccept} />
              {/each}
            </ul>
          </Card>
        {:else}
          <div class="card"><Empty title={text.noneOfKind()} /></div>
        {/each}
        <Pager {list} />
      </div>
    {/if}
  {/snippet}
</Loaded>

<style>
  .rules:not(:last-child) {
    margin-bottom: var(--gap);
  }
</style>
