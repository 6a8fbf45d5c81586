<!-- @component One change to many sources. The server counts them first, and the question names that count. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { ScheduleChange } from '$core/contracts/source-controls';
  import type { SourceFilter } from '$core/contracts/sources';
  import { PRIORITIES, SCHEDULE_PERIODS } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { changeInBulk } from '$lib/api/sources';
  import { bulk, controls } from '$lib/messages/source-controls';
  import { periodName, priorities } from '$lib/messages/vocabulary';
  import FormDialog from './FormDialog.svelte';
  import Select from './Select.svelte';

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

  const action = new Action({ inline: true });
  let onlyTicked = $state(untrack(() => ticked.length > 0));
  let chosen = $state(0);

  async function countThenAsk() {
    const choice = choices[chosen];
    if (!choice) return;
    const request = { ...(onlyTicked ? { source_ids: ticked } : { filter }), changes: choice.changes };
    let counted = { matched_count: 0, changed_count: 0 };
    if (!(await action.run({ call: async () => (counted = await changeInBulk({ ...request, dry_run: true })) })))
      return;
    const { matched_count: matched, changed_count: count } = counted;
    if (count === 0) return void (action.error = bulk.nothing({ matched }));

    const isDone = await action.run({
      confirm: {
        title: bulk.question({ count }),
        effect: bulk.effect({ change: choice.label, matched }),
        verb: bulk.apply(),
      },
      call: () => changeInBulk({ ...request, dry_run: false, confirm: true }),
      done: ({ changed_count }) => bulk.done({ count: changed_count }),
    });
    if (!isDone) return;
    ondone();
    onclose();
  }
</script>

<FormDialog title={bulk.title()} {action} verb={bulk.count()} onsubmit={countThenAsk} {onclose}>
  <fieldset>
    <legend>{bulk.scope()}</legend>
    {#if ticked.length > 0}
      <label>
        <input type="radio" name="scope" value={true} bind:group={onlyTicked} />{bulk.ticked({ count: ticked.length })}
      </label>
    {/if}
    <label><input type="radio" name="scope" value={false} bind:group={onlyTicked} />{bulk.matching()}</label>
  </fieldset>
  <Select
    label={bulk.change()}
    bind:value={chosen}
    values={[...choices.keys()]}
    name={(index) => choices[index]?.label ?? ''}
  />
</FormDialog>
