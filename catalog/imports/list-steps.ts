// What the commit of a batch writes to one list.
import { groupBy } from '../../core/collections.ts';
import type { Source } from '../../core/contracts/sources.ts';
import { AppError } from '../../core/errors.ts';
import { wordRowError } from '../../core/import-wording.ts';
import type { Actor } from '../../core/roles.ts';
import { chunksOf, forEachInTurns } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import type { AuditEntry } from '../../people/audit.ts';
import { auditSteps, inSteps, sourceSteps, type SourceChanges, type Step } from '../changes/steps.ts';
import { pendingEdit } from '../drafts/stored-source.ts';
import { getSources, type ExistingSource, type SourceList } from '../sources/read-sources.ts';
import { newSourceId } from '../sources/write-sources.ts';
import { placeOf, rowKeyOf, type Batch } from './batches.ts';
import { isUpdatable, parseExisting, readExistingPages } from './existing.ts';
import {
  countRows,
  draftedPartOf,
  hasDraftedPart,
  pendingIdentityOf,
  planChanges,
  type PlannedRow,
} from './plan-changes.ts';
import type { StoredRow } from './uploads.ts';

const SOURCES_PER_READ = 500;

export interface Commit {
  actor: Actor;
  batch: Batch;
  key: string;
}

type AppliedRow = PlannedRow & StoredRow & { source_id: string };

/** Plans the rows again, because the list may have changed since the validation. */
export async function planImportedList(
  db: Queryable,
  commit: Commit,
  { package_id, source_type }: SourceList,
  stored: StoredRow[],
): Promise<{ rows: StoredRow[]; steps: Step[] }> {
  const { actor, batch, key } = commit;
  const { batch_id, file_sha256 } = batch;
  const list = { package_id, source_type };
  const existing = await parseExisting(await readExistingPages(db, list, batch.update_existing));
  const changes = stored.flatMap(({ row_number, change }) => (change ? [{ row_number, change }] : []));
  const planned = await planChanges(changes, existing);
  refuseIfOutdated(batch, planned);

  // Each new source gets its id, which the rows that repeat it share.
  const byNumber = new Map<number | undefined, AppliedRow>();
  await forEachInTurns(planned, (row) => {
    const source_id = row.source_id ?? byNumber.get(row.duplicate_of_row)?.source_id ?? newSourceId(source_type);
    byNumber.set(row.row_number, Object.assign(row, { source_id, list: stored[0]?.list }));
  });
  const rows = [...byNumber.values()];
  const { entries, ...writes } = await planWrites(db, commit, list, rows, existing);
  const steps = [
    ...sourceSteps(list, writes),
    ...auditSteps({ actor: actor.name, package_id, batch_id, file_sha256 }, [
      { action: 'import.commit', idempotency_key: key, after_value: { source_type, ...countRows(rows) } },
      ...entries,
    ]),
    ...rescheduleSteps(package_id, actor, rows),
  ];
  return { rows, steps };
}

function refuseIfOutdated({ sheets }: Batch, planned: PlannedRow[]): void {
  const row = planned.find(({ refusal }) => refusal);
  if (!row?.refusal) return;
  const place = placeOf(sheets, row.row_number);
  const where = `row ${place.row_number}${place.sheet ? ` of sheet ${place.sheet}` : ''}`;
  const reason = wordRowError({ code: row.refusal, field: '' }, 'en');
  const message = `The update in ${where} no longer fits: ${reason}. Nothing was imported: validate the file again.`;
  throw new AppError('conflict', 'IMPORT_OUTDATED', message, { ...place, code: row.refusal });
}

/** What the rows write, with their audit entries. An update is what the same edit on the page would be. */
async function planWrites(
  db: Queryable,
  { batch, key }: Commit,
  list: SourceList,
  rows: AppliedRow[],
  existing: ExistingSource[],
) {
  const deleteIds = rows.flatMap(({ change, outcome }) =>
    change.action === 'delete' && outcome === 'valid' ? [change.source_id] : [],
  );
  const deleted = new Map<string, Source>();
  for (const ids of chunksOf(deleteIds, SOURCES_PER_READ)) {
    for (const source of await getSources(db, list, ids)) deleted.set(source.source_id, source);
  }
  const updatable = new Map(existing.filter(isUpdatable).map((source) => [source.source_id, source]));

  const writes: Required<SourceChanges> = { deleteIds, additions: [], updates: [], pending: [] };
  const entries: AuditEntry[] = [];
  await forEachInTurns(rows, ({ row_number, change, outcome, source_id }) => {
    const idempotency_key = rowKeyOf(key, row_number);
    const row = { row_number: placeOf(batch.sheets, row_number).row_number, idempotency_key, source_id };
    const source = updatable.get(source_id);
    if (outcome === 'duplicate') {
      entries.push({ ...row, action: 'import.skip_duplicate' });
    } else if (change.action === 'delete') {
      entries.push({ ...row, action: 'source.delete', before_value: deleted.get(source_id) });
    } else if (change.action === 'add') {
      writes.additions.push({ ...change.source, source_id, idempotency_key });
      entries.push({ ...row, action: 'source.create', after_value: change.source });
    } else if (source && hasDraftedPart(change)) {
      const before = { ...source.fields, ...source.draft_changes };
      const after = { ...before, ...draftedPartOf(change) };
      const { source_key } = change.identity ?? pendingIdentityOf(source);
      if (source.status === 'draft') writes.updates.push({ ...after, source_id, source_key });
      else writes.pending.push(pendingEdit(source, after, source_key));
      entries.push({ ...row, action: 'source.edit', before_value: before, after_value: after });
    }
  });
  return { ...writes, entries };
}

/** Priorities and periods are not versioned, so they change at once. The scheduler audits that itself. */
function rescheduleSteps(package_id: string, actor: Actor, rows: AppliedRow[]): Step[] {
  const wanted = rows.flatMap(({ outcome, change, source_id }) => {
    if (outcome !== 'valid' || change.action !== 'update') return [];
    const { priority, schedule_period } = change.after;
    return (priority ?? schedule_period) === undefined ? [] : { source_id, change: { priority, schedule_period } };
  });
  return [...groupBy(wanted, ({ change }) => `${change.priority} ${change.schedule_period}`).values()].flatMap(
    (alike) => {
      const [change = {}, sourceIds] = [alike[0]?.change, alike.map(({ source_id }) => source_id)];
      return inSteps(sourceIds, (ids) => ({
        kind: 'change_schedules',
        package_id,
        actor: actor.name,
        change,
        rows: ids,
      }));
    },
  );
}
