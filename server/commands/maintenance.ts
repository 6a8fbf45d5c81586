import { setTimeout as sleep } from 'node:timers/promises';
import type { Rebuild, RebuildStatus, Verification, VerificationPlan } from '../../core/contracts/maintenance.ts';
import { verifyInPieces } from '../../core/verify-in-pieces.ts';
import { connect, type RemoteFlags } from './remote.ts';

/** Exits with 1 when anything differs. */
export async function verify(flags: RemoteFlags): Promise<void> {
  const server = connect(flags);
  const { pieces } = await server.json<VerificationPlan>('POST', '/system/verify:plan');
  const { is_consistent, checks } = await verifyInPieces(pieces, (piece, index) => {
    console.error(`Verifying piece ${index + 1} of ${pieces.length}`);
    return server.json<Verification>('POST', '/system/verify:piece', piece);
  });
  for (const { claim, differing_subjects, differences } of checks) {
    console.log(differing_subjects === 0 ? `ok      ${claim}` : `DIFFERS ${claim} (${differing_subjects} differ)`);
    for (const { subject, figure, expected, actual } of differences) {
      // Quoted, because ids come from crawlers and may hold control characters.
      const [who, due, found] = [subject, expected, actual].map((text) => JSON.stringify(text));
      console.log(`          ${who} ${figure}: expected ${due}, found ${found}`);
    }
  }
  console.log(is_consistent ? 'All figures agree.' : 'Run `crawlbook rebuild` to remake them from the stored reports.');
  if (!is_consistent) process.exitCode = 1;
}

const POLL_MS = 500;

function describeProgress({ phase, done_runs, total_runs, failure }: Rebuild): string {
  if (failure) return `A step failed, and the server keeps retrying it: ${failure.message}`;
  if (phase === 'clearing') return 'Clearing the derived tables';
  return phase === 'refilling' ? `Rebuilt ${done_runs} of ${total_runs} runs` : 'Comparing sealed days';
}

/** Starts a rebuild, or joins the one under way. The server goes on with it if this command is interrupted. */
export async function rebuild(flags: RemoteFlags): Promise<void> {
  const server = connect(flags);
  let status = await server.json<RebuildStatus>('POST', '/system/rebuild', { confirm: true });
  for (let shown = ''; status.rebuild; status = await server.json('GET', '/system/rebuild')) {
    const progress = describeProgress(status.rebuild);
    if (progress !== shown) console.error((shown = progress));
    await sleep(POLL_MS);
  }
  console.log('The rebuild is complete.');
}
