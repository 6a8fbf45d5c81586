import { HOUR } from '../core/clock.ts';
import type { Verification } from '../core/contracts/maintenance.ts';
import type { Stores } from '../infra/stores.ts';
import { readState } from '../warehouse/write/state.ts';
import { verify } from '../warehouse/maintenance/verify.ts';
import { synchronize } from './synchronize.ts';

/** Verifies the figures once all that was accepted so far is in them. */
export async function verifyFigures(stores: Stores): Promise<Verification> {
  // During a rebuild the answer is a refusal, which should not wait for the rebuild's end.
  if (!(await readState(stores.db)).rebuild) await synchronize(stores);
  return verify(stores, AbortSignal.timeout(HOUR));
}
