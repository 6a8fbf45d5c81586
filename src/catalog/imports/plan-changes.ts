import type { ImportCounts } from '../../core/contracts/imports.ts';
import type { SourceIdentity } from '../sources/new-source.ts';
import type { ExistingSource } from '../sources/read-sources.ts';
import type { ChangeRow } from './parse-rows.ts';

export interface PlannedRow extends ChangeRow {
  outcome: 'valid' | 'duplicate';
}

const identityOf = ({ platform, source_key }: SourceIdentity): string => `${platform} ${source_key}`;

/** Marks the rows that would change nothing. Deletions apply first, and of equal rows the first wins. */
export function planChanges(rows: ChangeRow[], existing: ExistingSource[]): PlannedRow[] {
  const deleted = new Set(rows.flatMap(({ change }) => (change.action === 'delete' ? [change.source_id] : [])));
  const deletable = new Set(existing.map((source) => source.source_id));
  const taken = new Set(existing.filter((source) => !deleted.has(source.source_id)).map(identityOf));

  function claim(identity: string): boolean {
    const isFree = !taken.has(identity);
    taken.add(identity);
    return isFree;
  }

  return rows.map((row) => {
    const { change } = row;
    const applies = change.action === 'add' ? claim(identityOf(change.source)) : deletable.delete(change.source_id);
    return { ...row, outcome: applies ? 'valid' : 'duplicate' };
  });
}

export function countRows(planned: PlannedRow[], error_rows: number): ImportCounts {
  const valid_rows = planned.filter((row) => row.outcome === 'valid').length;
  return {
    total_rows: planned.length + error_rows,
    valid_rows,
    duplicate_rows: planned.length - valid_rows,
    error_rows,
  };
}
