<!-- @component Cancel for a run that is under way, Retry for one that failed. -->
<script lang="ts">
  import type { Run } from '$core/contracts/runs';
  import { Action } from '$lib/api/action.svelte';
  import { api } from '$lib/api/client';
  import { formatTime } from '$lib/i18n/format';
  import { runControls as text } from '$lib/messages/run-list';
  import { can } from '$lib/permissions';
  import Button from '$lib/ui/Button.svelte';
  import { retryRuns } from './retry';

  let { run, variant }: { run: Run; variant?: 'primary' | 'quiet' } = $props();
  const action = new Action();

  function cancel({ run_id, source_label: source }: Run) {
    void action.run({
      confirm: { title: text.cancelTitle({ source }), effect: text.cancelEffect(), verb: text.cancel(), danger: true },
      call: () => api.post('/runs/{run_id}/cancel', { path: { run_id }, body: { confirm: true } }),
      done: ({ next_run_at }) =>
        next_run_at === null ? text.cancelledAndPaused() : text.cancelled({ time: formatTime(next_run_at) }),
    });
  }
</script>

{#if can('intervene') && run.is_open}
  <Button {variant} busy={action.busy} onclick={() => cancel(run)}>{text.cancel()}</Button>
{:else if can('intervene') && run.status === 'failed' && !run.is_source_deleted}
  <Button {variant} busy={action.busy} onclick={() => retryRuns(action, { run_ids: [run.run_id] }, run.source_label)}>
    {text.retry()}
  </Button>
{/if}
