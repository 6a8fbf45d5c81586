import type { Schedules } from '../catalog/schedules.ts';
import { newId } from '../core/ids.ts';
import { statement } from '../infra/sql-files.ts';
import { lockSchedules } from './schedule-lock.ts';

const ADD_DRAFTS = statement('postgres', 'scheduler/add-drafts');
const FOLLOW_DRAFT_PLATFORMS = statement('postgres', 'scheduler/follow-draft-platforms');
const PUBLISH = statement('postgres', 'scheduler/publish');
const REMOVE = statement('postgres', 'scheduler/remove');
const RESUME_PACKAGE = statement('postgres', 'scheduler/resume-package');

export const schedules: Schedules = {
  // Nothing else reads a draft's schedule, so a long import need not hold the lock.
  async addDrafts(tx, packageId, drafts) {
    if (drafts.length === 0) return;
    const rows = drafts.map((draft) => ({ ...draft, schedule_policy_id: newId('sch') }));
    await tx.query(ADD_DRAFTS, [packageId, JSON.stringify(rows)]);
  },

  async passOnControls(tx, heirs) {
    if (heirs.length === 0) return;
    await tx.query(
      `UPDATE schedule_policy policy
       SET starts_paused = heir.starts_paused, is_period_locked = policy.is_period_locked OR heir.is_period_locked
       FROM json_to_recordset($1::text::json) AS heir (source_id text, starts_paused boolean, is_period_locked boolean)
       WHERE policy.source_id = heir.source_id`,
      [JSON.stringify(heirs)],
    );
  },

  async publish(tx, packageId, now) {
    await tx.query(FOLLOW_DRAFT_PLATFORMS, [packageId]);
    await lockSchedules(tx);
    await tx.query(PUBLISH, [packageId, now]);
  },

  async remove(tx, sourceIds, now) {
    if (sourceIds.length === 0) return;
    await lockSchedules(tx);
    await tx.query(REMOVE, [sourceIds, now]);
  },

  async pausePackage(tx, packageId, now) {
    await lockSchedules(tx);
    await tx.query(
      `UPDATE schedule_policy SET enabled = false, held_at = CASE status WHEN 'paused' THEN held_at ELSE $2 END
       WHERE package_id = $1 AND enabled`,
      [packageId, now],
    );
  },

  async resumePackage(tx, packageId, now, { catchUp }) {
    await lockSchedules(tx);
    await tx.query(RESUME_PACKAGE, [packageId, now, catchUp]);
  },

  async removePackage(tx, packageId, now) {
    const sources = await tx.query<{ source_id: string }>(
      "SELECT source_id FROM schedule_policy WHERE package_id = $1 AND status <> 'deleted'",
      [packageId],
    );
    const sourceIds = sources.map(({ source_id }) => source_id);
    await schedules.remove(tx, sourceIds, now);
  },
};
