<!-- @component A set's packages with what its draft does to each, the hardest hit first. -->
<script lang="ts">
  import type { RuleSet } from '$core/contracts/rule-sets';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { DASH, formatCount } from '$lib/i18n/format';
  import { common } from '$lib/messages/common';
  import { config } from '$lib/messages/config';
  import { ruleSets, setPackages as text, usedSet } from '$lib/messages/rule-sets';
  import { terms } from '$lib/messages/vocabulary';
  import SampleBadge from '$lib/packages/SampleBadge.svelte';
  import StatusBadge from '$lib/packages/StatusBadge.svelte';
  import { packagePath } from '$lib/paths';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Delta from '$lib/ui/Delta.svelte';
  import Empty from '$lib/ui/Empty.svelte';
  import PageButtons from '$lib/ui/PageButtons.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import SearchBox from '$lib/ui/SearchBox.svelte';
  import Table from '$lib/ui/Table.svelte';
  import { getParam } from '$lib/url-state';
  import { nameRules } from '../rule-names';
  import { mayHalve, needsEstimate, type Affected, type DraftEffect } from './draft-effect.svelte';
  import PackagesDialog from './PackagesDialog.svelte';

  const PAGE_SIZE = 20;

  let { set, outcome }: { set: RuleSet; outcome: DraftEffect } = $props();

  const action = new Action();
  let isChoosing = $state(false);
  let wantedPage = $state(0);

  function concernOf(pack: Affected): number {
    const { before_count = 0, after_count = 0 } = pack.intake?.estimate ?? {};
    const lostShare = before_count > 0 ? 1 - after_count / before_count : 0;
    return pack.unfit_rule_ids.length > 0 ? Infinity : Number(mayHalve(pack)) + Math.abs(lostShare) / 2;
  }

  const keyword = $derived(getParam('keyword')?.trim().toLowerCase() ?? '');
  const matching = $derived(
    outcome.packages
      .filter(({ name }) => name.toLowerCase().includes(keyword))
      .sort((a, b) => concernOf(b) - concernOf(a) || a.name.localeCompare(b.name, undefined, { numeric: true })),
  );
  const lastPage = $derived(Math.max(0, Math.ceil(matching.length / PAGE_SIZE) - 1));
  const page = $derived(Math.min(wantedPage, lastPage));
  const rows = $derived(matching.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE));
  const showsIntake = $derived(outcome.packages.some(needsEstimate));

  const catchUp = ({ package_id }: Affected) =>
    action.run({
      call: () =>
        api.patch('/rule-sets/{rule_set_id}', {
          path: { rule_set_id: set.rule_set_id },
          body: { add_package_ids: [package_id] },
        }),
      done: config.saved,
    });
</script>

{#snippet actions()}
  <SearchBox label={text.search()} />
  {#if can('operate')}
    <Button disabled={!outcome.plan.data} onclick={() => (isChoosing = true)}>{text.choose()}</Button>
  {/if}
{/snippet}

{#snippet notes(pack: Affected)}
  {#if pack.unfit_rule_ids.length > 0}
    <Badge tone="bad">{text.unfit({ rules: nameRules(pack.unfit_rule_ids) })}</Badge>
  {/if}
  {#if pack.intake?.warning}<Badge tone="warn">{text[pack.intake.warning]()}</Badge>{/if}
  {#if pack.change === 'added' || pack.change === 'removed'}<Badge tone="accent">{text[pack.change]()}</Badge>{/if}
  {#if pack.other_rule_set}<div>{text.leaves({ name: pack.other_rule_set })}</div>{/if}
  {#if pack.changed_rule_ids.length > 0}
    <div>{text.changes({ rules: nameRules(pack.changed_rule_ids) })}</div>
  {:else if pack.change}
    <div class="muted">{pack.is_published ? text.sameRules() : text.draftOnly()}</div>
  {/if}
  {#if pack.replaced_rule_ids.length > 0}
    <div class="muted">{text.replaces({ rules: nameRules(pack.replaced_rule_ids) })}</div>
  {/if}
  {#if pack.change && pack.is_published && pack.has_draft}<div class="muted">{text.keepsDraft()}</div>{/if}
  {#if !pack.change && pack.rule_set_version === null}
    <div class="muted">{text.inDraft()}</div>
  {:else if !pack.change && pack.rule_set_version !== null && pack.rule_set_version < set.version_number}
    <Badge tone="warn">{text.behind({ number: pack.rule_set_version })}</Badge>
    {#if can('operate')}
      <Button variant="quiet" disabled={action.busy} onclick={() => catchUp(pack)}>{usedSet.takeNewest()}</Button>
    {/if}
  {/if}
{/snippet}

<div id="packages">
  <Panel
    title={ruleSets.packages()}
    hint={showsIntake ? text.intakeHint() : text.count({ count: set.package_count })}
    resource={outcome.plan}
    isEmpty={({ items }) => items.length === 0}
    empty={text.none()}
    flush
    {actions}
  >
    {#if rows.length === 0}
      <Empty title={text.noMatch()} />
    {:else}
      <Table label={ruleSets.packages()} {rows} key={(pack) => pack.package_id}>
        {#snippet head()}
          <th>{text.package()}</th>
          {#if showsIntake}
            <th class="number">{text.passNow()}</th><th class="number">{text.passAfter()}</th>
          {/if}
          <th>{set.has_draft ? text.onPublish() : text.notes()}</th><th>{terms.status()}</th>
        {/snippet}
        {#snippet row(pack)}
          {const estimate = $derived(pack.intake?.estimate)}
          <td class="text">
            <a href={packagePath(pack.package_id, 'config')}>{pack.name}</a>
            <SampleBadge of={pack} />
          </td>
          {#if showsIntake && estimate}
            <td class="number">{formatCount(estimate.before_count)}</td>
            <td class="number">
              {estimate.sampled_count === null ? '' : '≈ '}{formatCount(estimate.after_count)}
              <div><Delta value={estimate.after_count} previous={estimate.before_count} only="percent" /></div>
            </td>
          {:else if showsIntake}
            <td class="number muted" colspan="2">
              {outcome.isEstimating && needsEstimate(pack) && !pack.intake ? common.loading() : DASH}
            </td>
          {/if}
          <td class="text">{@render notes(pack)}</td>
          <td><StatusBadge status={pack.status} /></td>
        {/snippet}
      </Table>
      <PageButtons
        hasPrevious={page > 0}
        hasNext={page < lastPage}
        onturn={(direction) => (wantedPage = page + (direction === 'next' ? 1 : -1))}
      >
        <span class="small muted">
          {text.shown({ from: page * PAGE_SIZE + 1, to: page * PAGE_SIZE + rows.length, count: matching.length })}
        </span>
      </PageButtons>
    {/if}
  </Panel>
</div>

{#if isChoosing}
  <PackagesDialog
    ruleSetId={set.rule_set_id}
    memberIds={outcome.packages.map((pack) => pack.package_id).filter((id) => !set.removed_package_ids.includes(id))}
    onclose={() => (isChoosing = false)}
  />
{/if}
