import { toast } from 'svelte-sonner';
import type { RetryRequest, RetryResult, RetrySkip } from '$core/contracts/run-controls';
import type { Action } from '$lib/api/action.svelte';
import { api } from '$lib/api/client';
import { retrySkips, runControls as text } from '$lib/messages/run-list';
import { confirm } from '$lib/ui/confirm.svelte';

const describeSkips = ({ skipped }: RetryResult): string =>
  (Object.keys(retrySkips) as RetrySkip[])
    .flatMap((reason) => (skipped[reason] > 0 ? retrySkips[reason]({ count: skipped[reason] }) : []))
    .join(' · ');

/** Counts, asks, and retries only what was counted: runs that fail while the question is open are left alone. */
export function retryRuns(action: Action, which: Pick<RetryRequest, 'filter' | 'run_ids'>, source?: string) {
  return action.run({
    async call() {
      const plan = await api.post('/runs:retry', { body: { ...which, dry_run: true } });
      const reasons = describeSkips(plan);
      if (plan.retried_count === 0) return void toast.info(text.nothingToRetry({ reasons }));

      const matched = text.matched({ runs: plan.run_count, sources: plan.source_count });
      const isConfirmed = await confirm({
        title: source ? text.retryOneTitle({ source }) : text.retryTitle({ count: plan.retried_count }),
        effect: source ? text.retryEffect() : `${matched} ${text.retryEffect()}`,
        warning: reasons && text.skipped({ reasons }),
        verb: text.retry(),
      });
      if (!isConfirmed) return;

      const result = await api.post('/runs:retry', { body: { run_ids: plan.run_ids, dry_run: false, confirm: true } });
      if (result.retried_count === 0) toast.info(text.nothingToRetry({ reasons: describeSkips(result) }));
      else toast.success(text.retried({ count: result.retried_count }));
    },
  });
}
