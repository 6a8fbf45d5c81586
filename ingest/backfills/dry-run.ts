import type { BackfillPreview, BackfillQuery, PreviewReceipt } from '../../core/contracts/backfills.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import type { Delivery } from '../../core/report/delivery.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordAudit } from '../../people/audit.ts';
import { catchUp } from '../../warehouse/write/catch-up.ts';
import { findStagedConflicts, isPreviewStaged, stagePreview, comparePreview } from '../../warehouse/write/preview.ts';
import { checkLines, type ReportLine } from '../accept-reports.ts';
import { waitOrRefuse } from '../backlog.ts';
import { readLineRules } from '../legacy/completion.ts';
import { sortReports, type Arrival } from '../sort-reports.ts';
import { findLoadOf } from './batches.ts';

/** Stages one request of a dry run. The last, which is not `partial`, answers for all of them. */
export async function dryRunBackfill(
  stores: Stores,
  actor: string,
  query: BackfillQuery,
  lines: Iterable<ReportLine>,
): Promise<PreviewReceipt | BackfillPreview> {
  const { db, log, clickhouse, clock } = stores;
  if (query.preview_id && !(await isPreviewStaged(clickhouse, query.preview_id))) {
    throw new AppError('not_found', 'PREVIEW_NOT_FOUND', 'There is no such dry run. One is kept for a day.');
  }
  const preview_id = query.preview_id ?? newId('prv');
  const at = clock.now();
  const delivery: Delivery = { origin: 'backfill', actor, reason: null, batch_id: preview_id, received_at: at };
  const rules = await readLineRules(db);
  const arrivals: Arrival[] = [];
  for await (const { bytes } of checkLines(lines, rules)) arrivals.push({ message: bytes, delivery });

  // A real load would come after all that is in the log now.
  await waitOrRefuse(async (signal) => {
    await log.waitForReader('warehouse', signal);
    if (!query.partial) await catchUp(stores, signal);
  });
  await stage(stores, preview_id, arrivals);
  const receipt = { dry_run: true, preview_id, accepted: arrivals.length } as const;
  if (query.partial) return receipt;

  const outcome = await comparePreview(stores, preview_id);
  const { file_sha256, reason } = query;
  await db.transaction((tx) =>
    recordAudit(tx, { actor, at, package_id: null, ...(file_sha256 && { file_sha256 }) }, [
      { action: 'backfill.dry_run', after_value: { reason, ...outcome.reports, days: outcome.days.length } },
    ]),
  );
  return { ...receipt, ...outcome, earlier_load: file_sha256 ? await findLoadOf(db, file_sha256) : null };
}

async function stage(stores: Stores, previewId: string, arrivals: Arrival[]): Promise<void> {
  const { counted, held } = await sortReports(stores, arrivals);
  const rows = counted.map(({ row }) => row);
  const conflicts = await findStagedConflicts(stores.clickhouse, previewId, rows);
  // One that was held for differing from a conflict may be a repeat of what is staged, so it is sorted again.
  const disputedRuns = new Set([...conflicts].map((row) => row.run_id));
  const again = new Set(held.filter(({ report }) => report && disputedRuns.has(report.run_id)));
  const holds = [
    ...held
      .filter((arrival) => !again.has(arrival))
      .map(({ report, queue, fault }) => ({
        run_id: report?.run_id ?? '',
        queue,
        reason_code: fault.code,
        detail: fault.detail,
      })),
    ...[...conflicts].map(({ run_id }) => ({
      run_id,
      queue: 'quality',
      reason_code: 'REVISION_CONFLICT',
      detail: 'This run_id and revision come earlier in the same load with other content',
    })),
  ];
  const sound = rows.filter((row) => !conflicts.has(row));
  await stagePreview(stores.clickhouse, previewId, sound, holds);
  if (again.size > 0) await stage(stores, previewId, [...again]);
}
