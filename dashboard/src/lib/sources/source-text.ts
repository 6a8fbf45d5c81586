import type { Source, SourceWithFigures } from '$core/contracts/sources';
import type { WaitReason } from '$core/contracts/waiting';
import { formatTime } from '$lib/i18n/format';
import { nextTask, waitReasons } from '$lib/messages/sources';
import { periodName, priorities } from '$lib/messages/vocabulary';

export const labelOf = (source: Source): string =>
  source.source_type === 'query' ? source.query_text : source.account_name;

export const categoriesOf = (source: Source): string =>
  [source.category_l1, source.category_l2, source.category_l3].join(' / ');

/** The server does not keep the planned time up while a source is held back, so it would mislead. */
export const nextRunOf = (source: SourceWithFigures): string | null =>
  source.is_enabled && source.status !== 'paused' ? source.next_run_at : null;

export const describeWait = (reason: WaitReason, until: string | null): string =>
  reason === 'cooldown' || reason === 'retry_delay'
    ? waitReasons[reason]({ time: formatTime(until) })
    : waitReasons[reason]();

export function describeNextTask(source: SourceWithFigures): string {
  const { status, task_status, next_run_at, wait_reason, wait_until } = source;
  if (task_status === 'running') return nextTask.running();
  if (status === 'draft' || status === 'paused') return nextTask[status]();
  if (status === 'completed' || status === 'error') return nextTask.none();
  if (!source.is_enabled) return nextTask.disabled();
  if (wait_reason) return nextTask.waiting({ reason: describeWait(wait_reason, wait_until) });
  return nextTask.planned({
    time: formatTime(next_run_at),
    period: periodName(source.schedule_period),
    priority: priorities[source.priority](),
  });
}
