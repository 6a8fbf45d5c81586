<!-- @component What is left to judge, and when it will be done. -->
<script lang="ts">
  import type { Backlog } from '$contracts/backlog';
  import { HOUR, MINUTE, SECOND } from '$core/clock';
  import { Resource } from '$lib/api/resource.svelte';
  import { DASH, formatTime } from '$lib/i18n/format';
  import Notice from '$lib/ui/Notice.svelte';
  import Panel from '$lib/ui/Panel.svelte';
  import Stat from '$lib/ui/Stat.svelte';
  import StatGrid from '$lib/ui/StatGrid.svelte';
  import { api } from '$sampler/api';
  import { backlog, stallCauses } from './messages/backlog';
  import { describeDelay, taskStates } from './messages/lists';

  const resource = new Resource(() => api.endpoint('/backlog'));

  function describeLeft(seconds: number): string {
    const ms = seconds * SECOND;
    if (ms < 2 * HOUR) return backlog.minutes({ count: Math.max(1, Math.round(ms / MINUTE)) });
    const hours = Math.round(ms / HOUR);
    return hours < 48 ? backlog.hours({ count: hours }) : backlog.days({ count: Math.round(hours / 24) });
  }

  function describeOutlook({ outlook, stall_cause, finishes_at, seconds_left, next_put_off_at }: Backlog): string {
    if (stall_cause) return stallCauses[stall_cause]();
    if (outlook === 'empty') return backlog.empty();
    if (outlook === 'put_off') return backlog.putOff({ time: formatTime(next_put_off_at) });
    if (seconds_left === null) return backlog.measuring();
    return backlog.finishing({ time: formatTime(finishes_at), left: describeLeft(seconds_left) });
  }
</script>

<Panel title={backlog.title()} hint={backlog.hint()} flush {resource} height={140}>
  {#snippet children(data)}
    <StatGrid columns={6}>
      <Stat label={backlog.total()} value={data.total_count} />
      <Stat label={taskStates.queued()} value={data.waiting_count} href="/tasks?state=queued" />
      <Stat label={taskStates.running()} value={data.running_count} href="/tasks?state=running" />
      <Stat label={taskStates.delayed()} value={data.put_off_count} href="/tasks?state=delayed" />
      <Stat label={backlog.due()} value={data.due_count} />
      <Stat label={backlog.rate()} value={data.hourly_rate === null ? DASH : Math.round(data.hourly_rate)} />
    </StatGrid>
    <div class="stack">
      {#if data.stall_cause}
        <Notice tone="bad">{describeOutlook(data)}</Notice>
      {:else}
        <p>{describeOutlook(data)}</p>
      {/if}
      {#if data.last_error}<p class="muted">{backlog.lastError({ error: describeDelay(data.last_error) })}</p>{/if}
      {#if data.is_too_slow}
        <Notice tone="warn">
          {backlog.tooSlow({ count: data.known_count, needed: Math.ceil(data.needed_hourly_rate) })}
        </Notice>
      {/if}
    </div>
  {/snippet}
</Panel>

<style>
  div {
    gap: 8px;
    padding: 12px var(--inset);
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
</style>
