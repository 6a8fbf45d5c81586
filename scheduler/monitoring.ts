import { requirePackage } from '../catalog/packages/require-package.ts';
import type { SchedulerMonitoring, UnservedKind } from '../core/contracts/tasks.ts';
import { sumOf } from '../core/sum.ts';
import { PLATFORMS, SOURCE_TYPES } from '../core/vocabulary.ts';
import { statement } from '../infra/sql-files.ts';
import type { SchedulerContext } from './schedule-lock.ts';

const COUNT_TASKS = statement('postgres', 'scheduler/count-tasks');
const COUNT_UNSERVED = statement('postgres', 'scheduler/count-unserved');
const LIST_WORKERS = statement('postgres', 'scheduler/list-workers');

const MAX_WORKERS = 1000;

export async function readSchedulerMonitoring({ db, clock }: SchedulerContext): Promise<SchedulerMonitoring> {
  const [queues, unserved, workers] = await Promise.all([
    db.query<SchedulerMonitoring['queues'][number]>(COUNT_TASKS, [PLATFORMS, SOURCE_TYPES, clock.now()]),
    db.query<UnservedKind>(COUNT_UNSERVED, [clock.now(), null]),
    db.query<SchedulerMonitoring['workers'][number]>(LIST_WORKERS, [MAX_WORKERS]),
  ]);
  return {
    due_task_count: sumOf(queues, (queue) => queue.due_task_count),
    running_task_count: sumOf(queues, (queue) => queue.running_task_count),
    oldest_due_at: queues.flatMap((queue) => queue.oldest_due_at ?? []).sort()[0] ?? null,
    queues,
    unserved,
    workers,
  };
}

export async function listUnservedKinds({ db, clock }: SchedulerContext, packageId: string): Promise<UnservedKind[]> {
  await requirePackage(db, packageId);
  return db.query(COUNT_UNSERVED, [clock.now(), packageId]);
}
