import { PREVIEW_ROWS, type FileReading } from '../../core/contracts/imports.ts';
import { toStorableText } from '../../core/text.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { ExistingSource } from '../sources/read-sources.ts';
import type { BatchCounts } from './batches.ts';
import { isBlank } from './grid.ts';
import { countRows, parseRows, planChanges, type ChangeRow, type ImportTarget, type ParsedFile } from './parse-rows.ts';
import { readGrid, type ListFile } from './read-grid.ts';
import { cellError } from './row-reader.ts';
import { packRows, type StoredRow, type UploadRows } from './uploads.ts';

const PREVIEW_COLUMNS = 50;
const PREVIEW_CHARACTERS = 200;

export interface FileCheck extends ListFile {
  target: ImportTarget;
  /** The list's sources, as JSON arrays. Text crosses to another thread much faster than objects do. */
  existingPages: string[];
}

/** Ready to store, so that the server's thread does no work per row. */
export interface CheckedFile extends UploadRows {
  header: string[];
  reading: FileReading;
  counts: BatchCounts;
}

export async function checkFile({ target, existingPages, ...file }: FileCheck): Promise<CheckedFile> {
  const { grid, encoding } = await readGrid(file, target.source_type);
  const parsed = parseRows(grid, target);
  const existing = existingPages.flatMap((page) => JSON.parse(page) as ExistingSource[]);
  const { header, changes, errorRows } = refuseUnknownSources(parsed, existing);
  const planned = planChanges(changes, existing);
  const good =
    errorRows.length === 0 ? planned : planned.map((row, index) => ({ ...row, cells: changes[index]?.cells }));
  const refused = errorRows.map(({ row_number, errors }): StoredRow => ({ row_number, outcome: 'error', errors }));
  return {
    header: header.cells.map(toStorableText),
    reading: { encoding, preview: previewOf(parsed), hidden_rows: parsed.rows.filter((row) => row.isHidden).length },
    counts: countRows(planned, errorRows.length),
    chunks: await packRows([...good, ...refused].sort((a, b) => a.row_number - b.row_number)),
    errorPages: [...chunksOf(errorRows)].map((page) => JSON.stringify(page)),
  };
}

/** Of two columns with one name, the second is told apart by its number. */
function previewOf({ header, rows }: ParsedFile): FileReading['preview'] {
  const shown = (text = '') => toStorableText(text.slice(0, PREVIEW_CHARACTERS));
  const names = header.cells.map((name) => shown(name.trim()));
  const columns = [...names.entries()]
    .filter(([, name]) => !isBlank(name))
    .slice(0, PREVIEW_COLUMNS)
    .map(([index, name]) => ({ index, name: names.indexOf(name) < index ? `${name} (${index + 1})` : name }));
  return rows
    .slice(0, PREVIEW_ROWS)
    .map(({ cells }) => Object.fromEntries(columns.map(({ index, name }) => [name, shown(cells[index])])));
}

/** A row may delete only a source of the list that it is imported into. */
function refuseUnknownSources(parsed: ParsedFile, existing: ExistingSource[]): ParsedFile {
  const known = new Set(existing.map((source) => source.source_id));
  const column = parsed.header.cells[parsed.header.columns.get('source_id')?.[0] ?? -1];
  const changes: ChangeRow[] = [];
  const errorRows = [...parsed.errorRows];
  for (const row of parsed.changes) {
    const { row_number, change, cells } = row;
    if (change.action === 'add' || known.has(change.source_id)) {
      changes.push(row);
    } else {
      const errors = [cellError('source_id', column, change.source_id, 'UNKNOWN_SOURCE')];
      errorRows.push({ row_number, cells: cells.map(toStorableText), errors });
    }
  }
  return { ...parsed, changes, errorRows };
}
