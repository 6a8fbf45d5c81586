import type { ImportCounts, ValidCounts } from '../../core/contracts/imports.ts';
import type { SourceIdentity } from '../sources/new-source.ts';
import type { ExistingSource } from '../sources/read-sources.ts';
import type { ChangeRow } from './parse-rows.ts';

export interface PlannedRow extends Omit<ChangeRow, 'cells'> {
  outcome: 'valid' | 'duplicate';
  /** The source that the row deletes or repeats. */
  source_id?: string;
  /** The earlier row of the file that it repeats. */
  duplicate_of_row?: number;
}

const identityOf = ({ platform, source_key }: SourceIdentity): string => `${platform} ${source_key}`;

/** Marks the rows that would change nothing. Deletions apply first, and of equal rows the first wins. */
export function planChanges(rows: Omit<ChangeRow, 'cells'>[], existing: ExistingSource[]): PlannedRow[] {
  const deleted = new Set<string>();
  for (const { change } of rows) if (change.action === 'delete') deleted.add(change.source_id);
  const deletable = new Set<string>();
  /** By the id of a source, or by the number of a row. */
  const takenBy = new Map<string, string | number>();
  for (const source of existing) {
    if (deleted.has(source.source_id)) deletable.add(source.source_id);
    else takenBy.set(identityOf(source), source.source_id);
  }

  return rows.map(({ row_number, change }): PlannedRow => {
    if (change.action === 'delete') {
      const { source_id } = change;
      return { row_number, change, outcome: deletable.delete(source_id) ? 'valid' : 'duplicate', source_id };
    }
    const identity = identityOf(change.source);
    const holder = takenBy.get(identity);
    if (typeof holder === 'string') return { row_number, change, outcome: 'duplicate', source_id: holder };
    if (holder !== undefined) return { row_number, change, outcome: 'duplicate', duplicate_of_row: holder };
    takenBy.set(identity, row_number);
    return { row_number, change, outcome: 'valid' };
  });
}

export function countRows(planned: PlannedRow[], error_rows: number): ImportCounts & Pick<ValidCounts, 'delete_rows'> {
  const valid_rows = planned.filter((row) => row.outcome === 'valid').length;
  return {
    total_rows: planned.length + error_rows,
    valid_rows,
    duplicate_rows: planned.length - valid_rows,
    error_rows,
    delete_rows: planned.filter((row) => row.outcome === 'valid' && row.change.action === 'delete').length,
  };
}
