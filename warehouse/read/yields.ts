// The filter by yield. The warehouse turns it into ids, which the catalog then applies with its own filters.
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import type { Admitted } from '../../catalog/sources/match-sources.ts';
import type { DayRange } from '../../core/calendar.ts';
import { MINUTE } from '../../core/clock.ts';
import type { YieldFilter } from '../../core/contracts/lists.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { readState } from '../write/state.ts';
import { allClauses, resolveDayRange, type ReadContext } from './query.ts';
import { matching, selectSums, type Filters } from './rollups.ts';

export interface Yielding {
  /** Left out when the filter says nothing of yield. */
  admitted?: Admitted;
  /** Under a maximum: those that are within it, but had not run yet when the days began. */
  tooNew?: Admitted;
}

interface Question {
  by: 'package_id' | 'source_id';
  min: number;
  max: number | undefined;
  range: DayRange;
  filters: Filters;
}

/** Of those that ever ran: `proven` and `recent` are within the limits, and `proven` had run when the days began. */
type Verdict = 'proven' | 'recent' | 'others';
const VERDICTS: Verdict[] = ['proven', 'recent', 'others'];

function questionOf(
  { clock }: ReadContext,
  by: Question['by'],
  filter: YieldFilter,
  filters: Filters,
): Question | null {
  const { min_ingested_count: min = 0, max_ingested_count: max, yield_days } = filter;
  if (min === 0 && max === undefined) return null;
  return { by, min, max, range: resolveDayRange(clock, {}, yield_days), filters };
}

/** The ids that have one of the verdicts. */
async function judge(clickhouse: ClickHouse, question: Question, verdicts: Verdict[]) {
  const { by, min, max = Number.MAX_SAFE_INTEGER, range, filters } = question;
  const sums = selectSums({ measures: ['ingested_count'], dimensions: [by], filters, range });
  // A package's age is that of its runs in any category.
  const where = matching({ ...filters, category_l1: undefined });
  const rows = await clickhouse.query<{ verdict: Verdict; ids: string[] }>(
    `SELECT multiIf(ingested_count NOT BETWEEN {min: UInt64} AND {max: UInt64}, 'others', is_old, 'proven', 'recent') AS verdict,
      groupArray(${by}) AS ids
    FROM (
      SELECT ${by}, toDate(assumeNotNull(min(first_run_at))) <= {first_day: Date} AS is_old
      FROM rollup_source FINAL WHERE run_count > 0 AND ${where.text} GROUP BY ${by}
    ) AS ran
    LEFT JOIN (${sums.text}) AS sums USING (${by})
    WHERE verdict IN {verdicts: Array(String)} GROUP BY verdict`,
    { ...allClauses(sums, where).parameters, min, max, first_day: range.from, verdicts },
  );
  return (some: Verdict[]) =>
    rows.filter((row) => some.includes(row.verdict)).reduce<string[]>((ids, row) => ids.concat(row.ids), []);
}

/** The verdicts that let a source in, or those that keep it out. Those that never ran have none, and fit unless there is a minimum. */
function admissionOf({ min, max }: Question, { include_new }: YieldFilter): { isOnly: boolean; verdicts: Verdict[] } {
  if (max !== undefined && !include_new) return { isOnly: true, verdicts: ['proven'] };
  return min > 0 ? { isOnly: true, verdicts: ['proven', 'recent'] } : { isOnly: false, verdicts: ['others'] };
}

const toAdmitted = (isOnly: boolean, ids: string[]): Admitted => (isOnly ? { only: ids } : { except: ids });

export async function selectByYield(
  context: ReadContext,
  by: Question['by'],
  filter: YieldFilter,
  filters: Filters,
): Promise<Yielding> {
  const question = questionOf(context, by, filter, filters);
  if (!question) return {};
  const idsOf = await judge(context.clickhouse, question, VERDICTS);
  const { isOnly, verdicts } = admissionOf(question, filter);
  const admitted = toAdmitted(isOnly, idsOf(verdicts));
  if (question.max === undefined) return { admitted };
  return { admitted, tooNew: question.min > 0 ? { only: idsOf(['recent']) } : { except: idsOf(['proven', 'others']) } };
}

// An update does not prolong an answer's life, since it cannot see the rows that a rebuild has dropped.
const KEPT = { ttl: 10 * MINUTE, noUpdateTTL: true, max: 100, maxSize: 1_000_000 };
/** After more changed sources than this, all are judged again. */
const MOST_CHANGED = 2000;

/** The ids that a question had at one watermark of the fold. */
interface Answer {
  mark: number;
  ids: string[];
}
const kept = new WeakMap<ClickHouse, { answers: LRUCache<string, Answer>; updates: PQueue }>();

async function update(clickhouse: ClickHouse, question: Question, verdicts: Verdict[], known: Answer | undefined) {
  const judgeAmong = async (source_id?: string[]) =>
    (await judge(clickhouse, { ...question, filters: { ...question.filters, source_id } }, verdicts))(verdicts);
  if (!known) return judgeAmong();
  const where = matching(question.filters);
  const rows = await clickhouse.query<{ source_id: string }>(
    `SELECT DISTINCT source_id FROM rollup_source WHERE version > {since: Int64} AND ${where.text} LIMIT {most: UInt32} + 1`,
    { ...where.parameters, since: known.mark, most: MOST_CHANGED },
  );
  if (rows.length === 0) return known.ids;
  if (rows.length > MOST_CHANGED) return judgeAmong();
  const changed = new Set(rows.map((row) => row.source_id));
  return known.ids.filter((id) => !changed.has(id)).concat(await judgeAmong([...changed]));
}

/** For lists, which are polled: the process keeps the answer, and judges again only the sources that a fold has changed. */
export async function followYield(
  context: ReadContext,
  filter: YieldFilter,
  filters: Filters,
): Promise<Admitted | undefined> {
  const { db, clickhouse } = context;
  const question = questionOf(context, 'source_id', filter, filters);
  if (!question) return undefined;
  const { isOnly, verdicts } = admissionOf(question, filter);
  const { answers, updates } = kept.get(clickhouse) ?? {
    answers: new LRUCache<string, Answer>({ ...KEPT, sizeCalculation: ({ ids }) => ids.length + 1 }),
    updates: new PQueue({ concurrency: 1 }),
  };
  kept.set(clickhouse, { answers, updates });
  const key = JSON.stringify([question, verdicts]);
  const { watermark: mark } = await readState(db);
  const recent = answers.get(key);
  if (recent && recent.mark >= mark) return toAdmitted(isOnly, recent.ids);
  return updates.add(async () => {
    const known = answers.get(key);
    if (known && known.mark >= mark) return toAdmitted(isOnly, known.ids);
    const ids = await update(clickhouse, question, verdicts, known);
    answers.set(key, { mark, ids });
    return toAdmitted(isOnly, ids);
  });
}
