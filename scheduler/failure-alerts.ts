import { businessDayOf } from '../core/calendar.ts';
import { groupBy } from '../core/collections.ts';
import type { Transaction } from '../infra/postgres/database.ts';
import { sql } from '../infra/postgres/sql.ts';
import { notify } from '../people/notifications/inbox.ts';
import type { Attempt } from './transitions.ts';

// A source that is gone is no fault of the crawler. Its owner hears of it when the account is paused.
const GONE = 'NOT_FOUND';

/** Tells engineers of the tasks that these attempts have made fail for good. Call it before they are saved. */
export async function alertOfFailedTasks(tx: Transaction, attempts: Attempt[]): Promise<void> {
  const failed = attempts.filter(
    ({ lease, task }) => task.status === 'failed' && lease.attempt === task.attempt && task.error_code !== GONE,
  );
  if (failed.length === 0) return;
  const open = await tx.query<{ task_id: string }>(sql`
    SELECT task_id FROM task WHERE task_id = ANY (${failed.map(({ task }) => task.task_id)}::text[]) AND closed_at IS NULL`);
  const wereOpen = new Set(open.map(({ task_id }) => task_id));
  const fresh = failed
    .filter(({ task }) => wereOpen.has(task.task_id))
    .sort((a, b) => Date.parse(a.lease.leased_at) - Date.parse(b.lease.leased_at));

  for (const alike of groupBy(fresh, ({ policy, task }) => `${policy.package_id} ${task.error_code ?? ''}`).values()) {
    const [first] = alike;
    if (!first?.task.closed_at) continue;
    await notify(tx, {
      kind: 'tasks_failed',
      package_id: first.policy.package_id,
      at: new Date(first.task.closed_at),
      data: {
        count: alike.length,
        reason_code: first.task.error_code ?? '',
        run_id: first.lease.run_id,
        from: businessDayOf(Date.parse(first.lease.leased_at)),
      },
    });
  }
}
