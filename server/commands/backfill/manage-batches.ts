import type { Backfill } from '../../../core/contracts/backfills.ts';
import type { Page } from '../../../core/contracts/page-token.ts';
import { plural } from '../../../core/plural.ts';
import { connect, type RemoteFlags } from '../remote.ts';
import { StartupError } from '../../../infra/process/startup-error.ts';
import { describeBatches, fetchBatch } from './describe.ts';

export async function listBatches(flags: RemoteFlags): Promise<void> {
  const remote = connect(flags);
  const batches: Backfill[] = [];
  for (let token: string | null = ''; token !== null;) {
    const page: Page<Backfill> = await remote.json('GET', `/backfills?page_size=1000&page_token=${token}`);
    batches.push(...page.items);
    token = page.next_page_token;
  }
  console.log(batches.length > 0 ? describeBatches(batches) : 'There are no backfills.');
}

export async function undoBatch(batchId: string, flags: RemoteFlags & { reason?: string; yes?: boolean }) {
  const remote = connect(flags);
  const { accepted_count, days } = await fetchBatch(remote, batchId);
  const extent = `${plural(accepted_count, 'report')} on ${plural(days.length, 'day')}`;
  if (!flags.yes) throw new StartupError(`This would take back ${extent}. Add --yes to go ahead.`);
  await remote.request('POST', `/backfills/${encodeURIComponent(batchId)}/undo`, {
    confirm: true,
    reason: flags.reason,
  });
  await remote.request('POST', '/system/sync');
  console.log(`Undid batch ${batchId}: ${extent}.`);
}
