import type { BusinessDay, DayRange } from '../../core/business-day.ts';
import type { DayCounts } from '../../core/contracts/figures.ts';
import type { Queryable } from '../../storage/database.ts';
import { NO_MEASURES, toDayCounts } from '../measures.ts';
import { readState } from '../state.ts';

interface Seal {
  is_sealed: boolean;
  is_revised: boolean;
  sealed: DayCounts | null;
}

const IN_RANGE = 'package_id = $1 AND business_day BETWEEN $2::text::date AND $3::text::date';

export async function readSeals(
  db: Queryable,
  packageId: string,
  range: DayRange,
): Promise<(day: BusinessDay) => Seal> {
  // Read first: a seal that lands between the reads must not look like a day that was sealed at zero.
  const { sealed_through } = await readState(db);
  const parameters = [packageId, range.from, range.to];
  const [seals, revisions] = await Promise.all([
    db.query<{ business_day: BusinessDay; counts: DayCounts }>(
      `SELECT business_day, counts FROM sealed_day WHERE ${IN_RANGE}`,
      parameters,
    ),
    db.query<{ business_day: BusinessDay }>(
      `SELECT DISTINCT business_day FROM day_revision WHERE ${IN_RANGE}`,
      parameters,
    ),
  ]);
  const countsOf = new Map(seals.map((seal) => [seal.business_day, seal.counts]));
  const revisedDays = new Set(revisions.map((revision) => revision.business_day));
  return (day) =>
    sealed_through !== null && day <= sealed_through
      ? { is_sealed: true, is_revised: revisedDays.has(day), sealed: countsOf.get(day) ?? toDayCounts(NO_MEASURES) }
      : { is_sealed: false, is_revised: false, sealed: null };
}
