// Lists in the order of the domains, and their search by keyword. The cost of a search follows its page, not its table.
import { userText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import { onlyRow, type Database, type Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../../infra/postgres/sql.ts';
import { toHostName } from '../host-name.ts';

export interface Search extends PageRequest {
  keyword?: string | undefined;
}

interface Wanted {
  table: Sql;
  /** The list's own conditions, and the place of the page. */
  filter: Sql;
  part: string;
  limit: number;
}

/** What a host name can begin with, in the order of the "C" collation. */
const INITIALS = [...'0123456789_abcdefghijklmnopqrstuvwxyz'];
const PART_OF_A_NAME = /^[\w.-]+$/;
const NAMES_READ_FIRST = 2000;
const MOST_FROM_INDEX = 1000;

// The planner cannot know how early these statements stop, and would prepare for reading much of the table.
const PLAN_FOR_FEW_ROWS =
  'SET LOCAL jit = off; SET LOCAL enable_seqscan = off; SET LOCAL max_parallel_workers_per_gather = 0';

/** One page of a table, filtered by the search and the conditions. */
export async function pageByDomain<Row extends { domain: string }>(
  db: Database,
  { columns, table }: { columns: Sql; table: Sql },
  { keyword = '', page_size, page_token }: Search,
  ...conditions: Parameters<typeof allOf>
): Promise<Page<Row>> {
  const part = (/\P{ASCII}/u.test(keyword) && toHostName(keyword)) || keyword.toLowerCase();
  const filter = allOf(...conditions, sql`domain > ${readPageToken(page_token, userText) ?? ''}`);
  const limit = page_size + 1;
  if (part && !PART_OF_A_NAME.test(part)) return { items: [], next_page_token: null };

  const rows = await db.transaction(async (tx) => {
    await tx.runScript(PLAN_FOR_FEW_ROWS);
    const wanted = { table, filter, part, limit };
    const names = part ? await namesWithPart(tx, wanted) : firstNames(table, filter, limit);
    return tx.query<Row>(sql`SELECT ${columns} FROM ${table} WHERE domain = ANY(ARRAY(${names})) ORDER BY domain`);
  });
  return toPage(rows, page_size, ({ domain }) => domain);
}

/** The limit is hidden from the planner. Without statistics, as in PGlite, it would expect fewer rows and sort them all. */
const firstNames = (table: Sql, condition: Sql, limit: number): Sql =>
  sql`SELECT domain FROM ${table} WHERE ${condition} ORDER BY domain LIMIT (SELECT ${limit}::int)`;

/** A common keyword fills its page from the next names in order. Any other is looked up in the index. */
async function namesWithPart(tx: Queryable, wanted: Wanted): Promise<Sql> {
  const { table, filter, part, limit } = wanted;
  const { read_count, names } = onlyRow(
    await tx.query<{ read_count: number; names: string[] }>(sql`
      SELECT count(*) AS read_count,
        coalesce((array_agg(domain ORDER BY domain) FILTER (WHERE strpos(domain, ${part}) > 0))[:${limit}], '{}') AS names
      FROM (${firstNames(table, filter, NAMES_READ_FIRST)}) AS next`),
  );
  const isComplete = names.length === limit || read_count < NAMES_READ_FIRST;
  return isComplete ? sql`SELECT unnest(${names}::text[])` : namesFromIndex(wanted);
}

/**
 * The index gives its matches in no order, so it is asked for one initial after another, until the page is full.
 * Where an initial has too many matches to sort, they lie close enough together to be read in order.
 */
function namesFromIndex({ table, filter, part, limit }: Wanted): Sql {
  const passes = allOf(filter, sql`strpos(domain, ${part}) > 0`);
  const ofInitial = sql`${passes} AND domain >= initial AND domain < initial || '~'`;
  const queries = INITIALS.map((initial) => indexQuery(initial, part));
  // The index collects all of an initial's matches before it gives one, so it is spared a start as common as `www.`.
  const beginners = firstNames(table, sql`domain >= ${part} AND domain < ${`${part}~`}`, MOST_FROM_INDEX);
  return sql`
    SELECT unnest(coalesce(
      CASE WHEN initial <> ${part.charAt(0)} OR (SELECT count(*) FROM (${beginners}) AS beginner) < ${MOST_FROM_INDEX} THEN (
        SELECT coalesce(array_agg(domain ORDER BY domain) FILTER (WHERE passes), '{}')
        FROM (
          SELECT domain, ${passes} AS passes FROM ${table}
          WHERE sampler.name_parts(domain) @@ query::tsquery LIMIT ${MOST_FROM_INDEX}
        ) AS candidate
        HAVING count(*) < ${MOST_FROM_INDEX}
      ) END,
      ARRAY(${firstNames(table, ofInitial, limit)})
    ))
    FROM unnest(${INITIALS}::text[], ${queries}::text[]) WITH ORDINALITY AS asked (initial, query, place)
    ORDER BY place LIMIT ${limit}`;
}

/** Asks for what `sampler.name_parts` gives a name with this initial and part. A shorter part is the start of a run. */
function indexQuery(initial: string, part: string): string {
  if (part.length < 3) return `'${initial}${part}':*`;
  const runs = new Set(Array.from({ length: part.length - 2 }, (_, at) => part.slice(at, at + 3)));
  return [...runs].map((run) => `'${initial}${run}'`).join(' & ');
}
