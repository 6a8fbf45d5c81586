import type { Source, SourceWithFigures } from '$core/contracts/sources';
import { formatTime } from '$lib/i18n/format';
import { nextTask } from '$lib/messages/sources';
import { periodName, priorities } from '$lib/messages/vocabulary';

export const labelOf = (source: Source): string =>
  source.source_type === 'query' ? source.query_text : source.account_name;

export const categoriesOf = (source: Source): string =>
  [source.category_l1, source.category_l2, source.category_l3].join(' / ');

/** The server does not keep the planned time up while a source is held back, so it would mislead. */
export const nextRunOf = (source: SourceWithFigures): string | null =>
  source.is_enabled && source.status !== 'paused' ? source.next_run_at : null;

export function describeNextTask(source: SourceWithFigures): string {
  const { status, task_status, next_run_at } = source;
  if (task_status === 'running') return nextTask.running();
  if (status === 'draft' || status === 'paused') return nextTask[status]();
  if (status === 'completed' || status === 'error') return nextTask.none();
  if (!source.is_enabled) return nextTask.disabled();
  if (task_status === 'waiting') return nextTask.waiting();
  return nextTask.planned({
    time: formatTime(next_run_at),
    period: periodName(source.schedule_period),
    priority: priorities[source.priority](),
  });
}
