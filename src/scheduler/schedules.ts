import type { Schedules } from '../catalog/schedules.ts';
import { newId } from '../core/ids.ts';
import { statement } from '../storage/sql-files.ts';
import { lockSchedules } from './schedule-lock.ts';

const ADD_DRAFTS = statement('postgres', 'scheduler/add-drafts');
const PUBLISH = statement('postgres', 'scheduler/publish');
const REMOVE = statement('postgres', 'scheduler/remove');

export const schedules: Schedules = {
  // Nothing else reads a draft's schedule, so a long import need not hold the lock.
  async addDrafts(tx, packageId, drafts) {
    if (drafts.length === 0) return;
    const rows = drafts.map((draft) => ({ ...draft, schedule_policy_id: newId('sch') }));
    await tx.query(ADD_DRAFTS, [packageId, JSON.stringify(rows)]);
  },

  async publish(tx, packageId, now) {
    await lockSchedules(tx);
    await tx.query(PUBLISH, [packageId, now]);
  },

  async remove(tx, sourceIds, now) {
    if (sourceIds.length === 0) return;
    await lockSchedules(tx);
    await tx.query(REMOVE, [sourceIds, now]);
  },
};
