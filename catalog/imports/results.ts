import { z } from 'zod';
import { groupBy, sumOf } from '../../core/collections.ts';
import { idText } from '../../core/contracts/common.ts';
import {
  FIRST_CHANGES,
  FIRST_ERRORS,
  UPDATED_FIELDS,
  type FieldChange,
  type ImportBatch,
  type ImportError,
  type ImportHistoryQuery,
  type ImportRow,
  type ImportRowsQuery,
  type ImportValidation,
  type PackageSummary,
  type WorkbookResult,
  type WorkbookValidation,
} from '../../core/contracts/imports.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { CompletingPackage } from '../../core/contracts/packages.ts';
import { ONE_OFF, type Platform, type SchedulePeriod } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { findCompletingPackages } from '../packages/package-status.ts';
import { requirePackage } from '../packages/read-packages.ts';
import { placeOf, requireBatch, rowKeyOf, type Batch, type BatchCounts, type BatchList } from './batches.ts';
import type { Update } from './parse-rows.ts';
import type { CellError } from './row-reader.ts';
import { readRows, type StoredRow } from './uploads.ts';

const errorSortKey = z.tuple([z.int32(), z.int32()]);

export const errorsUrlOf = ({ batch_id }: Batch): string => `/api/v1/imports/${batch_id}/errors:export?format=csv`;

export async function listImportErrors(
  db: Queryable,
  batchId: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<ImportError>> {
  const { upload_id, sheets } = await requireBatch(db, batchId);
  // A row can have several errors, so a page starts after a row and a position in it.
  const [afterRow, afterPosition] = readPageToken(page_token, errorSortKey) ?? [0, 0];
  const rows = await db.query<{ row_number: number; position: number; error: CellError }>(sql`
    SELECT r.row_number, e.position, e.error
    FROM (
      SELECT row_number, errors FROM import_error_row
      WHERE upload_id = ${upload_id} AND row_number >= ${afterRow}
      ORDER BY row_number
      LIMIT ${page_size + 2}
    ) r
    CROSS JOIN jsonb_array_elements(r.errors) WITH ORDINALITY AS e (error, position)
    WHERE (r.row_number, e.position) > (${afterRow}::int, ${afterPosition}::int)
    ORDER BY r.row_number, e.position
    LIMIT ${page_size + 1}
  `);
  const errors = rows.map(({ error, ...key }) => ({ ...key, ...error }));
  const page = toPage(errors, page_size, (row) => [row.row_number, row.position]);
  return { ...page, items: page.items.map((error) => ({ ...error, ...placeOf(sheets, error.row_number) })) };
}

/** The fields that identify a source to a reader. */
export interface Subject {
  platform: Platform;
  query_text?: string | null;
  account_url?: string | null;
  account_name?: string | null;
}

/** Gives the source that each of these rows adds, updates or deletes. Deleted sources are found too. */
export async function findSubjects(db: Queryable, rows: StoredRow[]): Promise<(row: StoredRow) => Subject | undefined> {
  const sourceIds = rows.flatMap(({ change }) => (change && change.action !== 'add' ? change.source_id : []));
  const found = await db.query<Subject & { source_id: string }>(sql`
    SELECT source_id, platform, query_text, account_url, account_name FROM source
    WHERE source_id = ANY (${sourceIds})
  `);
  const byId = new Map(found.map((source) => [source.source_id, source]));
  return ({ change }) => (change?.action === 'add' ? change.source : change && byId.get(change.source_id));
}

export const listOf = (batch: Batch, { list }: StoredRow): BatchList | undefined =>
  (batch.committed_counts ?? batch.validated_counts).lists?.[list ?? -1];

/** Where a row is in its file and, in a workbook, the package that it names. */
export const whereOf = (batch: Batch, row: StoredRow) => ({
  ...placeOf(batch.sheets, row.row_number),
  package_name: listOf(batch, row)?.name,
});

export const fieldChangesOf = ({ before, after }: Update): FieldChange[] =>
  UPDATED_FIELDS.flatMap((field) =>
    after[field] === undefined ? [] : { field, before: before[field] ?? '', after: after[field] },
  );

/** A commit that makes a package gives its lists an id, so until then they go together by their name. */
export const packageKeyOf = ({ package_id, name }: BatchList): string => package_id ?? `new ${name}`;

function summarize(lists: BatchList[]): PackageSummary[] {
  return [...groupBy(lists, packageKeyOf).values()].map((ofPackage) => {
    const [{ package_id, name, creation }] = ofPackage as [BatchList];
    const total = (count: keyof BatchList & `${string}_rows`) => sumOf(ofPackage, (list) => list[count]);
    const query_rows = sumOf(ofPackage, (list) => (list.source_type === 'query' ? list.total_rows : 0));
    return {
      package_id,
      name,
      is_new: creation !== undefined,
      total_rows: total('total_rows'),
      query_rows,
      account_rows: total('total_rows') - query_rows,
      valid_rows: total('valid_rows'),
      add_rows: total('valid_rows') - total('update_rows') - total('delete_rows'),
      update_rows: total('update_rows'),
      delete_rows: total('delete_rows'),
      draft_rows: total('draft_rows'),
      duplicate_rows: total('duplicate_rows'),
      error_rows: total('error_rows'),
    };
  });
}

const doing = (action: string) => (row: StoredRow) => row.change?.action === action;

export async function resultOf(
  db: Queryable,
  batch: Batch,
  { lists = [], update_rows = 0, ...counts }: BatchCounts,
  committed_at: string | null,
): Promise<WorkbookResult> {
  const { batch_id, file_sha256, upload_id } = batch;
  const delete_rows =
    counts.delete_rows ?? (await readRows(db, upload_id, { outcome: 'valid' })).filter(doing('delete')).length;
  const valid = { add_rows: counts.valid_rows - update_rows - delete_rows, update_rows, delete_rows };
  const errors_url = errorsUrlOf(batch);
  return {
    batch_id,
    file_sha256,
    ...counts,
    ...valid,
    packages: summarize(lists),
    committed_at,
    errors_url,
    errors: [],
  };
}

/** Has the fields of both kinds of validation. Each route's schema keeps its own. */
export async function validationResultOf(db: Queryable, batch: Batch): Promise<ImportValidation & WorkbookValidation> {
  const result = await resultOf(db, batch, batch.validated_counts, null);
  const limit = result.add_rows < result.valid_rows ? Infinity : FIRST_CHANGES;
  const rows = await readRows(db, batch.upload_id, { outcome: 'valid', limit });
  const firstOf = (action: string) => rows.filter(doing(action)).slice(0, FIRST_CHANGES);
  const [updated, deleted] = [firstOf('update'), firstOf('delete')];
  const subjectOf = await findSubjects(db, [...updated, ...deleted]);
  function named(row: StoredRow) {
    const source = subjectOf(row);
    return source ? [{ ...whereOf(batch, row), platform: source.platform, name: nameOf(source) }] : [];
  }
  const countChanging = (field: FieldChange['field']) =>
    rows.filter(({ change }) => change?.action === 'update' && field in change.after).length;
  const completing_packages = await foreseeCompletions(db, batch, rows);
  return {
    ...result,
    ...(batch.reading ?? { encoding: null, preview: [], hidden_rows: 0 }),
    sheets: batch.sheets.map(({ name }) => name),
    errors: (await listImportErrors(db, batch.batch_id, { page_size: FIRST_ERRORS })).items,
    additions: firstOf('add').flatMap(named),
    updates: updated.flatMap((row) => {
      const update = row.change as Update;
      return named(row).map((source) => ({ ...source, source_id: update.source_id, changes: fieldChangesOf(update) }));
    }),
    updated_fields: UPDATED_FIELDS.map((field) => ({ field, row_count: countChanging(field) })).filter(
      ({ row_count }) => row_count > 0,
    ),
    deletions: deleted.flatMap(named),
    completing_packages,
    completion: completing_packages[0]?.completion ?? null,
  };
}

export const nameOf = (source: Subject): string => source.query_text ?? source.account_name ?? '';

async function foreseeCompletions(db: Queryable, batch: Batch, rows: StoredRow[]): Promise<CompletingPackage[]> {
  const completing: CompletingPackage[] = [];
  for (const [packageId, ofPackage] of groupBy(rows, (row) => batch.package_id ?? listOf(batch, row)?.package_id)) {
    const [deletedIds, oneOffIds] = [[], []] as [string[], string[]];
    const addedPeriods: SchedulePeriod[] = [];
    for (const { change } of ofPackage) {
      if (change?.action === 'add') addedPeriods.push(change.source.schedule_period);
      else if (change?.action === 'delete') deletedIds.push(change.source_id);
      else if (change?.after.schedule_period === ONE_OFF) oneOffIds.push(change.source_id);
      else if (change?.after.schedule_period) addedPeriods.push(change.after.schedule_period);
    }
    if (!packageId || deletedIds.length + oneOffIds.length === 0) continue;
    completing.push(...(await findCompletingPackages(db, [packageId], { deletedIds, oneOffIds, addedPeriods })));
  }
  return completing;
}

/** A package's batches, newest first. A committed batch shows what its commit did, and a workbook its lists of this package. */
export async function listImports(
  db: Queryable,
  packageId: string,
  { page_size, page_token, source_type, status }: ImportHistoryQuery,
): Promise<Page<ImportBatch>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, idText);
  const filter = allOf(
    after && sql`sort_key < ${after}`,
    source_type && sql`source_type = ${source_type}`,
    status && sql`status = ${status}`,
  );
  const rows = await db.query<ImportBatch & { sort_key: string }>(sql`
    SELECT sort_key, batch_id, source_type, file_name, file_sha256, sheet, status, created_by, created_at,
      committed_by, committed_at, total_rows, valid_rows, duplicate_rows, error_rows, delete_rows,
      coalesce(update_rows, 0) AS update_rows
    FROM (
      SELECT batch_id, source_type, upload_id AS sort_key, coalesce(committed_counts, validated_counts) AS counts
      FROM import_batch WHERE package_id = ${packageId}
      UNION ALL
      SELECT batch_id, list ->> 'source_type', upload_id || (list ->> 'source_type'), list
      FROM import_batch CROSS JOIN jsonb_array_elements(committed_counts -> 'lists') AS list
      WHERE committed_counts -> 'lists' @> ${JSON.stringify([{ package_id: packageId }])}::text::jsonb
        AND list ->> 'package_id' = ${packageId}
    ) AS listed
    JOIN (
      SELECT batch_id, file_name, file_sha256, sheet, created_by, created_at, committed_by, committed_at FROM import_batch
    ) AS batch USING (batch_id)
    CROSS JOIN jsonb_to_record(listed.counts)
      AS counts (total_rows int, valid_rows int, duplicate_rows int, error_rows int, update_rows int, delete_rows int)
    CROSS JOIN LATERAL (
      SELECT CASE WHEN committed_at IS NOT NULL THEN 'committed'
        WHEN error_rows > 0 THEN 'has_errors' ELSE 'validated' END
    ) AS state (status)
    WHERE ${filter}
    ORDER BY sort_key DESC
    LIMIT ${page_size + 1}
  `);
  return toPage(rows, page_size, (row) => row.sort_key);
}

/** What each row would do or, once the batch is committed, did. */
export async function listImportRows(
  db: Queryable,
  batchId: string,
  { page_size, page_token, outcome }: ImportRowsQuery,
): Promise<Page<ImportRow>> {
  const batch = await requireBatch(db, batchId);
  const after = readPageToken(page_token, z.int32()) ?? 0;
  const rows = await readRows(db, batch.upload_id, { after, outcome, limit: page_size + 1 });
  const page = toPage(rows, page_size, (row) => row.row_number);
  const subjectOf = await findSubjects(db, page.items);
  return { ...page, items: page.items.map((row) => describeRow(batch, row, subjectOf(row))) };
}

function describeRow(batch: Batch, row: StoredRow, source: Subject | undefined): ImportRow {
  const { outcome, change } = row;
  return {
    ...whereOf(batch, row),
    outcome,
    action: change?.action ?? null,
    changes: change?.action === 'update' ? fieldChangesOf(change) : undefined,
    platform: source?.platform ?? null,
    subject: source?.query_text ?? source?.account_url ?? null,
    source_id: row.source_id ?? null,
    duplicate_of_row: row.duplicate_of_row ? placeOf(batch.sheets, row.duplicate_of_row).row_number : null,
    idempotency_key: batch.committed_key && rowKeyOf(batch.committed_key, row.row_number),
    errors: row.errors ?? [],
  };
}
