import { setTimeout as sleep } from 'node:timers/promises';
import type { Rebuild, RebuildStatus } from '../../core/contracts/maintenance.ts';
import { connect, type RemoteFlags } from './remote.ts';

const POLL_MS = 500;

function describe({ phase, done_runs, total_runs, failure }: Rebuild): string {
  if (failure) return `A step failed, and the server keeps retrying it: ${failure.message}`;
  if (phase === 'clearing') return 'Clearing the derived tables';
  return phase === 'refilling' ? `Rebuilt ${done_runs} of ${total_runs} runs` : 'Comparing sealed days';
}

/** Starts a rebuild, or joins the one under way. The server goes on with it if this command is interrupted. */
export async function rebuild(flags: RemoteFlags): Promise<void> {
  const server = connect(flags);
  let status = await server.json<RebuildStatus>('POST', '/system/rebuild', { confirm: true });
  for (let shown = ''; status.rebuild; status = await server.json('GET', '/system/rebuild')) {
    const progress = describe(status.rebuild);
    if (progress !== shown) console.error((shown = progress));
    await sleep(POLL_MS);
  }
  console.log('The rebuild is complete.');
}
