// A bulk action is shown first and confirmed later. A fingerprint tells whether it still means what was shown.
import { hash } from 'node:crypto';
import { AppError } from '../core/errors.ts';

/** Equal for the same items in any order. */
export const fingerprintOf = (items: string[]): string => hash('sha256', items.toSorted().join('\n'), 'base64url');

/** A caller that sends no fingerprint takes the selection as it is. */
export function refuseIfSelectionChanged(items: string[], shown: string | undefined): void {
  if (shown === undefined || shown === fingerprintOf(items)) return;
  const message = 'This would now change other sources than the dry run did. Nothing was changed. Try it again.';
  throw new AppError('conflict', 'SELECTION_CHANGED', message);
}
