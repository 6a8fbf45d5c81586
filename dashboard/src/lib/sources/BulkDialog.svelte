<!-- @component One change to many sources. The server counts them first, and the question names that count. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { toast } from 'svelte-sonner';
  import type { ScheduleChange } from '$core/contracts/source-controls';
  import type { SourceFilter } from '$core/contracts/sources';
  import { PRIORITIES, SCHEDULE_PERIODS } from '$core/vocabulary';
  import { changeInBulk } from '$lib/api/sources';
  import { bulk, controls } from '$lib/messages/source-controls';
  import { periodName, priorities } from '$lib/messages/vocabulary';
  import { confirm } from '$lib/ui/confirm.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Options from '$lib/ui/Options.svelte';
  import Select from '$lib/ui/Select.svelte';

  let {
    filter,
    ticked,
    ondone,
    onclose,
  }: { filter: SourceFilter; ticked: string[]; ondone: () => void; onclose: () => void } = $props();

  const choices: { label: string; changes: ScheduleChange }[] = $derived([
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

  let onlyTicked = $state(untrack(() => ticked.length > 0));
  let chosen = $state(0);

  async function countThenAsk() {
    const choice = choices[chosen];
    if (!choice) return;
    const request = { ...(onlyTicked ? { source_ids: ticked } : { filter }), changes: choice.changes };
    const { matched_count: matched, changed_count: count } = await changeInBulk({ ...request, dry_run: true });
    if (count === 0) throw new Error(bulk.nothing({ matched }));

    const effect = bulk.effect({ change: choice.label, matched });
    if (!(await confirm({ title: bulk.question({ count }), effect, verb: bulk.apply() }))) return;
    const { changed_count } = await changeInBulk({ ...request, dry_run: false, confirm: true });
    toast.success(bulk.done({ count: changed_count }));
    ondone();
  }
</script>

<FormDialog title={bulk.title()} verb={bulk.count()} save={countThenAsk} {onclose}>
  <Options legend={bulk.scope()}>
    {#if ticked.length > 0}
      <label>
        <input type="radio" name="scope" value={true} bind:group={onlyTicked} />{bulk.ticked({ count: ticked.length })}
      </label>
    {/if}
    <label><input type="radio" name="scope" value={false} bind:group={onlyTicked} />{bulk.matching()}</label>
  </Options>
  <Select
    label={bulk.change()}
    bind:value={chosen}
    values={[...choices.keys()]}
    name={(index) => choices[index]?.label ?? ''}
  />
</FormDialog>
