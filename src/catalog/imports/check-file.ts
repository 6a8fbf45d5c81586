import type { ImportCounts } from '../../core/contracts/imports.ts';
import type { SourceType } from '../../core/vocabulary.ts';
import { chunksOf } from '../chunks.ts';
import type { ExistingSource } from '../sources/read-sources.ts';
import { parseRows, type ChangeRow, type ImportTarget, type ParsedFile } from './parse-rows.ts';
import { countRows, planChanges } from './plan-changes.ts';
import { readGrid } from './read-grid.ts';
import { packRows, type RowChunk, type StoredRow } from './row-chunks.ts';
import { cellError } from './row-reader.ts';

export interface FileCheck {
  bytes: Uint8Array;
  sheet: string | null;
  target: ImportTarget;
  /** The list's sources, as JSON arrays. Text crosses to another thread much faster than objects do. */
  existingPages: string[];
}

/** Ready to store, so that the server's thread does no work per row. */
export interface CheckedFile {
  header: string[];
  counts: ImportCounts;
  chunks: RowChunk[];
  /** JSON arrays of error rows. */
  errorPages: string[];
}

export async function checkFile({ bytes, sheet, target, existingPages }: FileCheck): Promise<CheckedFile> {
  const parsed = parseRows(await readGrid(bytes, target.source_type, sheet), target);
  const existing = existingPages.flatMap((page) => JSON.parse(page) as ExistingSource[]);
  const { header, changes, errorRows } = refuseUnknownSources(parsed, existing, target.source_type);
  const planned = planChanges(changes, existing);
  const refused = errorRows.map(({ row_number, errors }): StoredRow => ({ row_number, outcome: 'error', errors }));
  return {
    header,
    counts: countRows(planned, errorRows.length),
    chunks: await packRows([...planned, ...refused].sort((a, b) => a.row_number - b.row_number)),
    errorPages: [...chunksOf(errorRows)].map((page) => JSON.stringify(page)),
  };
}

/** A row may delete only a source of the list that it is imported into. */
function refuseUnknownSources(parsed: ParsedFile, existing: ExistingSource[], sourceType: SourceType): ParsedFile {
  const known = new Set(existing.map((source) => source.source_id));
  const reason = `This package has no ${sourceType} with this id`;
  const changes: ChangeRow[] = [];
  const errorRows = [...parsed.errorRows];
  for (const row of parsed.changes) {
    const { row_number, change, cells = [] } = row;
    if (change.action === 'add' || known.has(change.source_id)) {
      changes.push(row);
    } else {
      const errors = [cellError('source_id', change.source_id, 'UNKNOWN_SOURCE', reason)];
      errorRows.push({ row_number, cells, errors });
    }
  }
  return { ...parsed, changes, errorRows };
}
