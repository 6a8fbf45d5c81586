// Each source's recent figures, kept in the process so that a sorted page need not sum every source again.
// Only what a fold has changed is read anew, and earlier values stay for a while, for those who are turning pages.
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import type { SourceRef } from '../../catalog/sources/match-sources.ts';
import { addDays, weekEnding, type BusinessDay } from '../../core/calendar.ts';
import { HOUR } from '../../core/clock.ts';
import type { RecentFigures } from '../../core/contracts/figures.ts';
import { rate } from '../../core/report/funnel.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { statement } from '../../infra/sql-files.ts';
import { NOT_UNDONE, REPORT_RANK } from '../write/fold.ts';
import { readState } from '../write/state.ts';
import { lastSevenDays, type ReadContext } from './query.ts';

const CHANGED_SINCE = statement('clickhouse', 'standings/changed-since');
const RECEIVED_UNTIL = statement('clickhouse', 'standings/received-until', {
  $not_undone: NOT_UNDONE,
  $report_rank: REPORT_RANK,
});
const KEPT_MS = HOUR;
/** How many remade standings are kept, and how many sources they may have together. */
const REMADE = { max: 8, maxSize: 200_000 };

/** `last_run` is in milliseconds, and null if no run of the source counts. */
export type Standing = SourceRef & RecentFigures & { last_run: number | null };
type Row = Omit<Standing, 'ingest_rate_7d'> & { received_ms: number };

/** Names the figures of one moment: the fold's watermark, the day, and when their newest report was received. */
export interface Moment {
  mark: number;
  day: BusinessDay;
  asOf: number;
}

/** Those of one moment, whatever is folded later. They hold no source that never ran. */
export interface Standings {
  moment: Moment;
  of(sourceId: string): Standing | undefined;
  forEach(scope: Scope, visit: (standing: Standing) => void): void;
}

type Scope = { [Key in 'package_id' | 'source_type']?: SourceRef[Key] | undefined };

type Entry = Standing & { edition: number; before: Entry | undefined };
type Edition = Moment & { number: number; lastUsedAt: number };

const toEntry = (row: Row, edition: number, before?: Entry): Entry => ({
  source_id: row.source_id,
  source_type: row.source_type,
  package_id: row.package_id,
  candidate_count_7d: row.candidate_count_7d,
  ingested_count_7d: row.ingested_count_7d,
  ingest_rate_7d: rate(row.ingested_count_7d, row.candidate_count_7d),
  ingested_count_yesterday: row.ingested_count_yesterday,
  last_run: row.last_run,
  edition,
  before,
});

function entryIn(edition: number, newest: Entry | undefined): Entry | undefined {
  let entry = newest;
  while (entry && entry.edition > edition) entry = entry.before;
  return entry;
}

/** Holds a source's newest entry. */
interface Slot {
  newest: Entry;
}

/** Finds the entries by source, and by the list that they are in, so that a page passes over no other list. */
class Entries {
  readonly #slots = new Map<string, Slot>();
  readonly #lists = new Map<string, Required<Scope> & { slots: Slot[] }>();

  /** Forgets the source's values from before `oldestEdition`. */
  add(row: Row, edition: number, oldestEdition: number): void {
    const known = this.#slots.get(row.source_id);
    const newest = toEntry(row, edition, known?.newest);
    const lastNeeded = entryIn(oldestEdition, newest);
    if (lastNeeded) lastNeeded.before = undefined;
    if (known) {
      known.newest = newest;
      return;
    }
    const { package_id, source_type } = row;
    const [key, slot] = [`${package_id} ${source_type}`, { newest }];
    const list = this.#lists.get(key) ?? { package_id, source_type, slots: [] };
    list.slots.push(slot);
    this.#lists.set(key, list);
    this.#slots.set(row.source_id, slot);
  }

  get size(): number {
    return this.#slots.size;
  }

  standingsIn(edition: number, { mark, day, asOf }: Moment): Standings {
    return {
      moment: { mark, day, asOf },
      of: (sourceId) => entryIn(edition, this.#slots.get(sourceId)?.newest),
      forEach: ({ package_id, source_type }, visit) => {
        for (const list of this.#lists.values()) {
          if ((package_id && list.package_id !== package_id) || (source_type && list.source_type !== source_type))
            continue;
          for (const { newest } of list.slots) {
            const entry = entryIn(edition, newest);
            if (entry) visit(entry);
          }
        }
      },
    };
  }
}

const daysUntil = (day: BusinessDay) => ({ ...weekEnding(day), yesterday: addDays(day, -1) });

interface Remaking {
  clickhouse: ClickHouse;
  moment: Moment;
  packageId: string;
}

async function remake({ clickhouse, moment, packageId }: Remaking): Promise<Entries> {
  const parameters = { as_of: moment.asOf, package_id: packageId, ...daysUntil(moment.day) };
  const entries = new Entries();
  for (const row of await clickhouse.query<Row>(RECEIVED_UNTIL, parameters)) entries.add(row, 0, 0);
  return entries;
}

class KeptStandings {
  readonly #entries = new Entries();
  /** Oldest first. */
  readonly #editions: Edition[] = [];
  readonly #updates = new PQueue({ concurrency: 1 });
  /** An open page is polled, and remaking reads every run. */
  readonly #remade = new LRUCache<string, Entries, Remaking>({
    ...REMADE,
    ttl: KEPT_MS,
    // The largest are the dearest to remake, so one that is over the limit is kept alone.
    sizeCalculation: ({ size }) => Math.min(size + 1, REMADE.maxSize),
    // One that is pushed out while it is being made still answers those who wait for it.
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => remake(context),
  });

  async current(context: ReadContext): Promise<Standings> {
    const { watermark: mark } = await readState(context.db);
    const edition = await this.#updates.add(async () => {
      const [newest, day] = [this.#editions.at(-1), lastSevenDays(context).to];
      return newest && newest.mark >= mark && newest.day === day ? newest : this.#update(context, mark, day);
    });
    edition.lastUsedAt = context.clock.now().getTime();
    return this.#entries.standingsIn(edition.number, edition);
  }

  async at(clickhouse: ClickHouse, moment: Moment, packageId: string): Promise<Standings> {
    const { mark, day, asOf } = moment;
    // This does not count as a use: a page left open would keep every later edition too.
    const edition = this.#editions.findLast((kept) => kept.mark === mark && kept.day === day);
    if (edition) return this.#entries.standingsIn(edition.number, edition);
    const context = { clickhouse, moment, packageId };
    const entries = await this.#remade.forceFetch(`${mark} ${day} ${asOf} ${packageId}`, { context });
    return entries.standingsIn(0, moment);
  }

  async #update({ clickhouse, clock }: ReadContext, mark: number, day: BusinessDay): Promise<Edition> {
    const newest = this.#editions.at(-1);
    // A new day moves every source's week.
    const since = newest?.day === day ? newest.mark : -1;
    const rows = await clickhouse.query<Row>(CHANGED_SINCE, { since, ...daysUntil(day) });
    const now = clock.now().getTime();
    const asOf = Math.max(newest?.asOf ?? 0, rows[0]?.received_ms ?? 0);
    const edition = { mark, day, asOf, number: (newest?.number ?? 0) + 1, lastUsedAt: now };
    this.#editions.push(edition);
    const expired = this.#editions.findIndex((kept) => kept.lastUsedAt > now - KEPT_MS);
    this.#editions.splice(0, expired);
    const [oldest = edition] = this.#editions;
    for (const row of rows) this.#entries.add(row, edition.number, oldest.number);
    return edition;
  }
}

const kept = new WeakMap<ClickHouse, KeptStandings>();

function keptOf(clickhouse: ClickHouse): KeptStandings {
  const standings = kept.get(clickhouse) ?? new KeptStandings();
  kept.set(clickhouse, standings);
  return standings;
}

export const currentStandings = (context: ReadContext): Promise<Standings> =>
  keptOf(context.clickhouse).current(context);

/** A moment that this process does not hold is made again from the reports that had been received by then. */
export const standingsAt = ({ clickhouse }: ReadContext, moment: Moment, packageId = ''): Promise<Standings> =>
  keptOf(clickhouse).at(clickhouse, moment, packageId);
