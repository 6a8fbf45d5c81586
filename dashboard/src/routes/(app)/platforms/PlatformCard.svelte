<script lang="ts">
  import type { PlatformChange, PlatformStatus } from '$core/contracts/platforms';
  import { PRIORITIES } from '$core/vocabulary';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { formatCount, formatTime } from '$lib/i18n/format';
  import { platformText as text } from '$lib/messages/platforms';
  import { platforms, priorities, sourceTypes } from '$lib/messages/vocabulary';
  import { can } from '$lib/permissions';
  import Badge from '$lib/ui/Badge.svelte';
  import Button from '$lib/ui/Button.svelte';
  import Card from '$lib/ui/Card.svelte';
  import type { Question } from '$lib/ui/confirm.svelte';
  import Facts from '$lib/ui/Facts.svelte';
  import Field from '$lib/ui/Field.svelte';
  import FormDialog from '$lib/ui/FormDialog.svelte';
  import Notice from '$lib/ui/Notice.svelte';

  let { status }: { status: PlatformStatus } = $props();
  const action = new Action();
  let isSettingBudget = $state(false);
  let typedBudget = $state('');

  const platform = $derived(platforms[status.platform]());
  const { daily_task_budget: budget, remaining_budget: remaining, task_count_today: started } = $derived(status);
  const due = $derived(PRIORITIES.reduce((sum, priority) => sum + status.due_today[priority], 0));
  const heldBack = $derived(remaining === null ? 0 : due - remaining);
  const isSilent = $derived(status.silences.length > 0);
  const facts: [string, string][] = $derived([
    [text.remaining(), remaining === null ? text.unlimited() : formatCount(remaining)],
    [
      text.due(),
      PRIORITIES.map((level) => `${priorities[level]()} ${formatCount(status.due_today[level])}`).join(' · '),
    ],
    [
      text.ladder(),
      status.is_ladder_frozen
        ? text.frozenSince({ time: formatTime(status.ladder_frozen_at) })
        : isSilent
          ? text.held()
          : text.moving(),
    ],
    [text.guard(), status.is_guard_enabled ? text.on() : text.off()],
    [
      text.cooldown(),
      status.cooldown_until ? text.coolingUntil({ time: formatTime(status.cooldown_until) }) : text.noCooldown(),
    ],
  ]);

  const done = () => text.saved({ platform });
  const change = (body: PlatformChange, confirm?: Question) =>
    action.run({
      confirm,
      call: () => api.patch('/platforms/{platform}', { path: { platform: status.platform }, body }),
      done,
    });
  const freeze = () =>
    change(
      { is_ladder_frozen: true },
      { title: text.freezeTitle({ platform }), effect: text.freezeEffect(), verb: text.freeze() },
    );
  const endCooldown = () =>
    change(
      { cooldown_until: null },
      { title: text.endTitle({ platform }), effect: text.endEffect(), verb: text.endCooldown() },
    );
  const switchGuard = (is_enabled: boolean) =>
    action.run({
      confirm: is_enabled
        ? undefined
        : { title: text.guardOffTitle({ platform }), effect: text.guardOffEffect(), verb: text.turnGuardOff() },
      call: () =>
        api.patch('/platforms/{platform}/guard', { path: { platform: status.platform }, body: { is_enabled } }),
      done,
    });
  const saveBudget = () =>
    api.patch('/platforms/{platform}', {
      path: { platform: status.platform },
      body: { daily_task_budget: typedBudget === '' ? null : Number(typedBudget) },
    });

  function openBudget() {
    typedBudget = String(budget ?? '');
    isSettingBudget = true;
  }
</script>

<Card title={platform}>
  {#snippet actions()}
    {#if remaining === 0}<Badge tone="warn">{text.spent()}</Badge>{/if}
    {#if status.is_ladder_frozen}<Badge tone="accent">{text.frozen()}</Badge>{/if}
    {#if isSilent}<Badge tone="bad">{text.silent()}</Badge>{/if}
    {#if status.cooldown_until}<Badge tone="bad">{text.coolingDown()}</Badge>{/if}
  {/snippet}
  <div class="stack">
    <div>
      <p class="small muted">{text.startedToday()}</p>
      <p>
        <strong>{formatCount(started)}</strong>
        <span class="muted">{budget === null ? text.noBudget() : text.ofBudget({ budget })}</span>
      </p>
      <div class="track" aria-hidden="true">
        {#if budget !== null}
          <div
            class={{ spent: remaining === 0 }}
            style:width="{remaining === 0 ? 100 : (100 * started) / budget}%"
          ></div>
        {/if}
      </div>
    </div>
    <Facts {facts} />
    {#if can('intervene')}
      <div class="row">
        {#if can('operate')}<Button onclick={openBudget}>{text.setBudget()}</Button>{/if}
        <Button
          disabled={action.busy}
          onclick={status.is_ladder_frozen ? () => change({ is_ladder_frozen: false }) : freeze}
        >
          {status.is_ladder_frozen ? text.unfreeze() : text.freeze()}
        </Button>
        {#if status.cooldown_until && can('operate')}<Button disabled={action.busy} onclick={endCooldown}>
            {text.endCooldown()}
          </Button>{/if}
        {#if can('administer')}
          <Button disabled={action.busy} onclick={() => switchGuard(!status.is_guard_enabled)}>
            {status.is_guard_enabled ? text.turnGuardOff() : text.turnGuardOn()}
          </Button>
        {/if}
      </div>
    {/if}
    {#if status.refusal}
      {const time = $derived(formatTime(status.refusal.refused_since))}
      {const workers = $derived(status.refusal.worker_ids?.join(', '))}
      <Notice tone="warn">{workers ? text.workersRefused({ time, workers }) : text.refused({ time })}</Notice>
    {/if}
    {#each status.silences as { worker_id, source_types, silent_since } (worker_id)}
      <Notice tone="bad">
        {text.silentSince({ time: formatTime(silent_since) })}
        {#each source_types.length === 1 ? source_types : [] as type (type)}
          {text.onlyType({ type: sourceTypes[type]() })}
        {/each}
        {#if worker_id !== null}{text.onlyWorker({ worker: worker_id })}{/if}
      </Notice>
    {/each}
    {#if heldBack > 0}<Notice tone="warn">{text.heldBack({ count: heldBack })}</Notice>{/if}
  </div>
</Card>

{#if isSettingBudget}
  <FormDialog
    title={text.budgetOf({ platform })}
    verb={text.save()}
    save={saveBudget}
    {done}
    onclose={() => (isSettingBudget = false)}
  >
    <Field
      label={text.budget()}
      hint={text.budgetHint()}
      placeholder={text.unlimited()}
      inputmode="numeric"
      pattern="[0-9]*"
      maxlength={10}
      bind:value={typedBudget}
    />
  </FormDialog>
{/if}

<style>
  strong {
    font-size: 1.625rem;
    font-weight: 650;
    letter-spacing: -0.02em;
  }
  .track {
    height: 6px;
    margin-top: 4px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--subtle);
  }
  .track div {
    height: 100%;
    background: var(--series-0);
  }
  .track .spent {
    background: var(--series-2);
  }
</style>
