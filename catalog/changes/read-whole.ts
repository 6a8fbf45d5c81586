import type { Logger } from 'pino';
import { runAsBackground } from '../../infra/postgres/locks.ts';
import type { CatalogContext } from '../schedules.ts';
import { findLongChanges, finishChange } from './long-changes.ts';

type Context = CatalogContext & { logger: Logger };

/** Waits for the long changes of one package, or of all. Gives how many there have been. */
export async function waitForLongChanges(context: Context, packageId: string | undefined): Promise<number> {
  const { count, unfinished } = await runAsBackground(() => findLongChanges(context.db, packageId));
  for (const changeId of unfinished) {
    try {
      await finishChange(context, changeId);
    } catch (err) {
      // A change that cannot go on, as on a full disk, must not take every other package's pages with it.
      if (packageId !== undefined) throw err;
      context.logger.warn({ err, changeId }, 'Answering beside a long change that cannot be finished');
    }
  }
  return count;
}

/** Reads when no long change is half made, and reads again if one began meanwhile. */
export async function readWhole<Result>(
  context: Context,
  packageId: string | undefined,
  read: () => Promise<Result>,
): Promise<Result> {
  for (let before = await waitForLongChanges(context, packageId); ;) {
    const result = await read();
    const after = await waitForLongChanges(context, packageId);
    if (after === before) return result;
    before = after;
  }
}
