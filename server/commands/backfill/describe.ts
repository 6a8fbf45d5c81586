import type { Backfill, BackfillDetail, BackfillPreview } from '../../../core/contracts/backfills.ts';
import { plural } from '../../../core/plural.ts';
import type { Remote } from '../remote.ts';

const CHANGE_COLUMNS = ['run_count', 'candidate_count', 'asset_write_count', 'ingested_count'] as const;

// Names and reasons are users' text, and a terminal would obey their control characters.
const printable = (text: string) => text.replace(/\p{Cc}/gu, ' ');

/** Free text goes in the last column, where its width cannot shift another. */
function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, at) =>
    rows.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), title.length),
  );
  const line = (row: string[]) => row.map((cell, at) => printable(cell).padEnd(widths[at] ?? 0)).join('  ');
  return [header, ...rows].map((row) => line(row).trimEnd()).join('\n');
}

const change = (before: number, after: number) =>
  before === after ? String(after) : `${before} -> ${after} (${after > before ? '+' : ''}${after - before})`;

export function describePreview({ reports, held, days }: BackfillPreview): string {
  const rows = days.map(({ business_day, is_sealed, before, after, package_name, package_id }) => [
    business_day,
    is_sealed ? 'yes' : 'no',
    ...CHANGE_COLUMNS.map((name) => change(before[name], after[name])),
    package_name ?? package_id,
  ]);
  return [
    `Reports: ${reports.new} new, ${reports.repeated} repeated, ${reports.superseded} superseded, ${reports.held} held.`,
    ...held.map(({ count, queue, reason_code, first_run_id, first_detail }) =>
      printable(`  ${count} for the ${queue} queue, ${reason_code}, such as run ${first_run_id}: ${first_detail}`),
    ),
    ...(rows.length > 0 ? [table(['day', 'sealed', 'runs', 'candidates', 'writes', 'ingested', 'package'], rows)] : []),
    `${plural(rows.length, 'day')} would change. Nothing was loaded.`,
  ].join('\n');
}

export const describeBatches = (batches: Backfill[]): string =>
  table(
    ['batch', 'status', 'created', 'reports', 'held', 'sealed days', 'actor', 'reason'],
    batches.map((batch) => [
      batch.batch_id,
      batch.status,
      batch.created_at.slice(0, 16).replace('T', ' '),
      ...[batch.accepted_count, batch.held_count, batch.revised_day_count].map(String),
      batch.actor,
      batch.reason ?? '',
    ]),
  );

export const fetchBatch = (remote: Remote, batchId: string): Promise<BackfillDetail> =>
  remote.json('GET', `/backfills/${encodeURIComponent(batchId)}`);

/** Waits until the batch shows in the figures. */
export async function describeStoredBatch(remote: Remote, batchId: string): Promise<string> {
  await remote.request('POST', '/system/sync');
  const { days, revised_day_count, held_count } = await fetchBatch(remote, batchId);
  return (
    `It touches ${plural(days.length, 'day')} and revised ${plural(revised_day_count, 'sealed day')}. ` +
    `Held in the quality and unassigned queues: ${plural(held_count, 'report')}.`
  );
}
