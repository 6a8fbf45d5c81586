<!-- @component One change to many sources. The server counts them first, and the question names that count. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { toast } from 'svelte-sonner';
  import type { CompletingPackage } from '$core/contracts/packages';
  import type { BulkChange, ScheduleChange } from '$core/contracts/source-controls';
  import type { SourceFilter } from '$core/contracts/sources';
  import { PRIORITIES, SCHEDULE_PERIODS } from '$core/vocabulary';
  import { api } from '$lib/api/client';
  import { listNames, quoteName } from '$lib/i18n/list-names';
  import { bulk, controls } from '$lib/messages/source-controls';
  import { periodName, priorities } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Options from '$lib/ui/Options.svelte';
  import Select from '$lib/ui/Select.svelte';

  interface Props {
    filter: SourceFilter;
    /** The page shows Queries and accounts, so one change may take in both. */
    offersBothTypes: boolean;
    ticked: string[];
    ondone: () => void;
    onclose: () => void;
  }
  let { filter, offersBothTypes, ticked, ondone, onclose }: Props = $props();

  const everyChoice: { label: string; changes: ScheduleChange }[] = $derived([
    { label: controls.pause(), changes: { status: 'paused' } },
    { label: controls.resume(), changes: { status: 'active' } },
    { label: controls.lock(), changes: { is_period_locked: true } },
    { label: controls.unlock(), changes: { is_period_locked: false } },
    ...SCHEDULE_PERIODS.map((days) => ({
      label: bulk.setPeriod({ period: periodName(days) }),
      changes: { schedule_period: days },
    })),
    ...PRIORITIES.map((priority) => ({
      label: bulk.setPriority({ priority: priorities[priority]() }),
      changes: { priority },
    })),
  ]);
  const choices = $derived(everyChoice.filter(({ changes }) => changes.status ?? can('operate')));

  let scope = $state<'ticked' | 'list' | 'both'>(untrack(() => (ticked.length > 0 ? 'ticked' : 'list')));
  let chosen = $state(0);

  let counted: BulkChange;
  async function countThenAsk() {
    const choice = choices[chosen];
    if (!choice) throw new Error(bulk.nothing({ matched: 0 }));
    const { changes } = choice;
    const matching = scope === 'both' ? { ...filter, source_type: undefined } : filter;
    const request = { ...(scope === 'ticked' ? { source_ids: ticked } : { filter: matching }), changes, dry_run: true };
    const tried = await api.post('/sources:bulk-update', { body: request });
    const { matched_count: matched, changed_count: count, source_ids, fingerprint } = tried;
    const tooNew = tellOfNew(tried.too_new_count);
    if (count === 0) throw new Error([bulk.nothing({ matched }), tooNew].filter(Boolean).join(' '));

    // Only the counted sources may change, even if the filter matches others by the time the user confirms.
    counted = {
      ...(source_ids ? { source_ids, changes } : { ...request, fingerprint }),
      dry_run: false,
      confirm: true,
    };
    return {
      title: bulk.question({ count }),
      effect: bulk.effect({ change: choice.label, matched }),
      warning: [tooNew, warnOf(tried.completing_packages ?? [])].filter(Boolean).join(' ') || null,
      verb: bulk.apply(),
    };
  }

  function tellOfNew(count: number | undefined): string | null {
    if (!count || !filter.yield_days) return null;
    const values = { count, days: filter.yield_days };
    return filter.include_new ? bulk.withNew(values) : bulk.withoutNew(values);
  }

  function warnOf(packages: CompletingPackage[]): string | null {
    if (packages.length === 0) return null;
    return bulk.completes({ count: packages.length, names: listNames(packages.map(quoteName)) });
  }

  async function apply() {
    const { changed_count } = await api.post('/sources:bulk-update', { body: counted });
    toast.success(bulk.done({ count: changed_count }));
    ondone();
  }
</script>

<FormDialog title={bulk.title()} verb={bulk.count()} confirm={countThenAsk} save={apply} {onclose}>
  <Options legend={bulk.scope()}>
    {#if ticked.length > 0}
      <label>
        <input type="radio" name="scope" value="ticked" bind:group={scope} />{bulk.ticked({ count: ticked.length })}
      </label>
    {/if}
    <label>
      <input type="radio" name="scope" value="list" bind:group={scope} />{filter.source_type === 'account'
        ? bulk.matchingAccounts()
        : bulk.matchingQueries()}
    </label>
    {#if offersBothTypes}
      <label><input type="radio" name="scope" value="both" bind:group={scope} />{bulk.matchingBoth()}</label>
    {/if}
  </Options>
  <Select
    label={bulk.change()}
    bind:value={chosen}
    values={[...choices.keys()]}
    name={(index) => choices[index]?.label ?? ''}
  />
</FormDialog>
