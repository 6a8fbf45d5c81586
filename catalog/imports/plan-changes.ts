import { isDeepStrictEqual } from 'node:util';
import type { ImportCounts, ImportErrorCode, RowOutcome, ValidCounts } from '../../core/contracts/imports.ts';
import { forEachInTurns } from '../../infra/batches.ts';
import { changedFields, identityOf, type SourceIdentity } from '../fields.ts';
import type { ExistingSource } from '../sources/read-sources.ts';
import { isUpdatable, valuesOf, type SourceValues, type UpdatableSource } from './existing.ts';
import type { Change, Update } from './parse-rows.ts';

interface Row {
  row_number: number;
  change: Change;
}

export interface PlannedRow extends Row {
  outcome: RowOutcome;
  /** The source that the row updates, deletes or repeats. */
  source_id?: string;
  /** The earlier row of the file that it repeats. */
  duplicate_of_row?: number;
  /** Why the row is an error. Only a file that updates has any. */
  refusal?: ImportErrorCode;
}

export const pendingIdentityOf = (source: UpdatableSource): SourceIdentity => ({
  platform: source.draft_changes?.platform ?? source.platform,
  source_key: source.draft_source_key ?? source.source_key,
});

/** The part of an update that goes through the draft. */
export function draftedPartOf({ after }: Update) {
  const fields = { ...after };
  delete fields.priority;
  delete fields.schedule_period;
  return fields;
}

const isEmpty = (values: object): boolean => Object.keys(values).length === 0;

export const hasDraftedPart = (update: Update): boolean => !isEmpty(draftedPartOf(update));

const refused = ({ row_number, change }: Row, refusal: ImportErrorCode): PlannedRow => ({
  row_number,
  change,
  outcome: 'error',
  refusal,
});

/** Marks the rows that would change nothing. Deletions apply first, then updates, and of equal rows the first wins. */
export async function planChanges(rows: Row[], existing: ExistingSource[]): Promise<PlannedRow[]> {
  const deleted = new Set<string>();
  for (const { change } of rows) if (change.action === 'delete') deleted.add(change.source_id);
  const deletable = new Set<string>();
  /** By the id of a source, or by the number of a row. */
  const takenBy = new Map<string, string | number>();
  const updatable = new Map<string, UpdatableSource>();
  await forEachInTurns(existing, (source) => {
    if (deleted.has(source.source_id)) deletable.add(source.source_id);
    else takenBy.set(identityOf(source), source.source_id);
    if (isUpdatable(source)) updatable.set(source.source_id, source);
  });
  const updates = await planUpdates(rows, updatable, deleted);
  const onceMoved = await refuseCollisions(updates, updatable, deleted, takenBy);

  function planRow({ row_number, change }: Row): PlannedRow {
    const update = updates.get(row_number);
    if (update) return update;
    if (change.action !== 'add') {
      const { source_id } = change;
      return { row_number, change, outcome: deletable.delete(source_id) ? 'valid' : 'duplicate', source_id };
    }
    const identity = identityOf(change.source);
    const holder = takenBy.get(identity) ?? onceMoved.get(identity);
    if (typeof holder === 'string') return { row_number, change, outcome: 'duplicate', source_id: holder };
    if (holder !== undefined) return { row_number, change, outcome: 'duplicate', duplicate_of_row: holder };
    takenBy.set(identity, row_number);
    return { row_number, change, outcome: 'valid' };
  }
  const planned: PlannedRow[] = [];
  await forEachInTurns(rows, (row) => planned.push(planRow(row)));
  return planned;
}

type PlannedUpdate = PlannedRow & { change: Update };

/** By row number. One row speaks for a source: the first that gives its id, or else the first that gives its text. */
async function planUpdates(rows: Row[], sources: Map<string, UpdatableSource>, deleted: Set<string>) {
  const updates = rows.flatMap(({ row_number, change }) => (change.action === 'update' ? { row_number, change } : []));
  const firstRows = new Map<string, (typeof updates)[number]>();

  function planOne(row: (typeof updates)[number]): PlannedRow {
    const { source_id, is_by_id, before, after } = row.change;
    const skipped = { ...row, outcome: 'duplicate', source_id } as const;
    const first = firstRows.get(source_id);
    if (first) {
      if (is_by_id && !isDeepStrictEqual(after, first.change.after)) return refused(row, 'REPEATED_SOURCE');
      if (!is_by_id && first.change.identity) return refused(row, 'DUPLICATE_SOURCE');
      return { ...skipped, duplicate_of_row: first.row_number };
    }
    firstRows.set(source_id, row);
    if (isEmpty(after)) return skipped;
    const source = sources.get(source_id);
    if (!source) return refused(row, 'UNKNOWN_SOURCE');
    if (deleted.has(source_id)) return refused(row, 'REPEATED_SOURCE');

    const current = valuesOf(source);
    const remaining = Object.keys(changedFields(current, after)) as (keyof SourceValues)[];
    if (remaining.length === 0) return skipped;
    if (source.is_completed) return refused(row, 'SOURCE_COMPLETED');
    // The ladder moves periods all the time, so a period that moved is no sign of somebody else's edit.
    const isOvertaken = remaining.some((field) => field !== 'schedule_period' && current[field] !== before[field]);
    const hasMoved = row.change.moves_from && row.change.moves_from !== identityOf(pendingIdentityOf(source));
    return isOvertaken || hasMoved ? refused(row, 'SOURCE_CHANGED') : { ...row, outcome: 'valid', source_id };
  }

  const inOrder = updates.toSorted((a, b) => Number(b.change.is_by_id) - Number(a.change.is_by_id));
  const planned = new Map<number, PlannedUpdate>();
  await forEachInTurns(inOrder, (row) => planned.set(row.row_number, { ...planOne(row), ...row }));
  return planned;
}

/**
 * As for an edit on the page, a source has to be unique once the draft is published, and a draft source now as well.
 * Gives the holder of each identity after that publish.
 */
async function refuseCollisions(
  updates: Map<number, PlannedUpdate>,
  sources: Map<string, UpdatableSource>,
  deleted: Set<string>,
  takenNow: Map<string, string | number>,
): Promise<Map<string, string>> {
  const edits = new Map<string, PlannedUpdate>();
  await forEachInTurns([...updates.values()], (row) => {
    if (row.outcome === 'valid' && hasDraftedPart(row.change)) edits.set(row.change.source_id, row);
  });
  const holders = new Map<string, string>();
  const moving: [UpdatableSource, PlannedUpdate][] = [];
  await forEachInTurns([...sources.values()], (source) => {
    const { source_id, draft_removal } = source;
    const edit = edits.get(source_id);
    // Editing a source that a restored version was going to remove keeps it.
    if (edit && (edit.change.identity ?? draft_removal)) moving.push([source, edit]);
    else if (!deleted.has(source_id) && !draft_removal) holders.set(identityOf(pendingIdentityOf(source)), source_id);
  });
  await forEachInTurns(moving, ([source, row]) => {
    const { source_id, status } = source;
    const identity = identityOf(row.change.identity ?? pendingIdentityOf(source));
    const isTakenNow = status === 'draft' && (takenNow.get(identity) ?? source_id) !== source_id;
    if (isTakenNow || holders.has(identity)) Object.assign(row, refused(row, 'DUPLICATE_SOURCE'));
    else holders.set(identity, source_id);
  });
  return holders;
}

export type RowCounts = ImportCounts & Omit<ValidCounts, 'add_rows'>;

export function countRows(rows: { outcome: RowOutcome; change?: Change }[]): RowCounts {
  const counts = { total_rows: rows.length, valid_rows: 0, duplicate_rows: 0, error_rows: 0 };
  const valid = { add: 0, update: 0, delete: 0 };
  for (const { outcome, change } of rows) {
    counts[`${outcome}_rows`]++;
    if (outcome === 'valid' && change) valid[change.action]++;
  }
  return { ...counts, update_rows: valid.update, delete_rows: valid.delete };
}

export const countDrafted = (rows: { outcome: RowOutcome; change?: Change }[]): number =>
  rows.filter(
    ({ outcome, change }) =>
      outcome === 'valid' && (change?.action === 'update' ? hasDraftedPart(change) : change?.action === 'add'),
  ).length;
