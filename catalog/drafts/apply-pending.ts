import { SOURCE_TYPES } from '../../core/vocabulary.ts';
import type { AuditEntry } from '../../people/audit/record-audit.ts';
import {
  addSources,
  deleteSources,
  newSourceId,
  updateSources,
  type PackageWrite,
  type SourceToAdd,
  type SourceUpdate,
  type SourceWrite,
} from '../sources/write-sources.ts';
import { changedSources, controlsOf, relativesAmong, type StoredSource } from './stored-source.ts';

/** Carries out the draft's edits and removals of published sources, and says what it did. */
export async function applyPendingChanges(write: PackageWrite): Promise<AuditEntry[]> {
  const entries: AuditEntry[][] = [];
  for (const source_type of SOURCE_TYPES) entries.push(await applyToList({ ...write, source_type }));
  return entries.flat();
}

async function applyToList(write: SourceWrite): Promise<AuditEntry[]> {
  const leaving: string[] = [];
  const successors: SourceToAdd[] = [];
  const updates: SourceUpdate[] = [];
  const entries: AuditEntry[] = [];

  const changed = await changedSources(write.tx, write, ['edited', 'replaced', 'removed']);
  for (const source of changed) {
    const { source_id, change, fields, priority, schedule_period } = source;
    const after = { ...fields, ...source.draft_changes };
    const source_key = source.draft_source_key ?? source.source_key;
    if (change === 'edited') {
      updates.push({ ...after, source_id, source_key });
      entries.push({ action: 'source.update', source_id, before_value: fields, after_value: after });
      continue;
    }
    leaving.push(source_id);
    if (change === 'removed') {
      entries.push({ action: 'source.delete', source_id, before_value: fields });
      continue;
    }
    const successor = {
      ...after,
      priority,
      schedule_period,
      ...controlsOf(source),
      source_id: newSourceId(write.source_type),
      replaces_source_id: source_id,
    };
    successors.push({ ...successor, source_key, idempotency_key: null });
    entries.push(
      { action: 'source.replace', source_id, before_value: fields, after_value: successor },
      { action: 'source.create', source_id: successor.source_id, after_value: successor },
    );
  }

  await passOnControls(
    write,
    changed.filter(({ change }) => change === 'removed'),
  );
  // Those that leave go first: a successor may take the text of any of them.
  await deleteSources(write, leaving);
  await addSources(write, successors);
  await updateSources(write.tx, write.source_type, updates);
  return entries;
}

/** A source that gives way to its earlier text may have been paused or locked since the version was restored. */
async function passOnControls(write: SourceWrite, removed: StoredSource[]): Promise<void> {
  if (removed.length === 0) return;
  const relativeOf = await relativesAmong(write.tx, write, removed);
  const heirs = (await changedSources(write.tx, write, ['added'])).flatMap(({ source_id }) => {
    const relative = relativeOf(source_id);
    return relative ? { source_id, ...controlsOf(relative) } : [];
  });
  await write.schedules.passOnControls(write.tx, heirs);
}
