import type { Verification } from '../../core/contracts/maintenance.ts';
import { connect, type RemoteFlags } from './remote.ts';

/** Exits with 1 when anything differs. */
export async function verify(flags: RemoteFlags): Promise<void> {
  const { is_consistent, checks } = await connect(flags).json<Verification>('POST', '/system/verify');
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
