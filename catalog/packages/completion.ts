import type { CompletingPackage, Completion } from '../../core/contracts/packages.ts';
import type { SchedulePeriod } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const FORESEE_COMPLETION = statement('postgres', 'catalog/foresee-completion');

/** A change that has not been made yet. */
export interface ProposedChange {
  deletedIds?: string[];
  oneOffIds?: string[];
  addedPeriods?: SchedulePeriod[];
  draft?: 'published' | 'discarded' | undefined;
}

/** Those of the packages that the change would complete, and so make read-only. */
export const findCompletingPackages = (
  db: Queryable,
  packageIds: string[],
  { deletedIds = [], oneOffIds = [], addedPeriods = [], draft }: ProposedChange,
): Promise<CompletingPackage[]> =>
  db.query(FORESEE_COMPLETION, [packageIds, deletedIds, oneOffIds, [...new Set(addedPeriods)], draft ?? null]);

/** When the change would complete the package; null if it would stay open. */
export async function foreseeCompletion(db: Queryable, packageId: string, change: ProposedChange): Promise<Completion> {
  const [completing] = await findCompletingPackages(db, [packageId], change);
  return completing?.completion ?? null;
}
