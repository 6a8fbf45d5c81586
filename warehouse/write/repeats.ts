// A report's optional fields are no part of its id, so a repeat may come with others. Yet every copy of a report that
// counts must say the same: merges keep any one of them, and readers of the facts take any one.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../core/collections.ts';
import { OPTIONAL_COLUMNS } from '../../core/report/optional-fields.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { ClickHouse } from '../../infra/clickhouse/clickhouse.ts';
import { NOT_UNDONE } from './fold.ts';

interface Copy {
  run_id: string;
  report_id: string;
  /** A JSON object of the optional columns. */
  optional: Buffer;
  isRepeat?: boolean;
}

// As text, since a number cannot hold every id.
const HAS_ID = 'toString(report_id) IN {ids: Array(String)}';
const STORED_COPIES = `
  SELECT toString(report_id) AS id, toBool(${NOT_UNDONE}) AS is_standing, ${OPTIONAL_COLUMNS.join(', ')}
  FROM report
  WHERE run_id IN {runs: Array(String)} AND ${HAS_ID}
  LIMIT 1 BY report_id, batch_id`;
const FACTS_WITH_FIELDS = ['candidate_fact', 'fetch_fact'];

const withValues = (columns: object): object =>
  Object.fromEntries(
    Object.entries(columns).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value !== null)),
  );

/**
 * Gives each repeat the optional fields that its report first came with. If all that brought it was undone, the new
 * fields count, and the facts that were made from the old ones are deleted. Safe to repeat.
 */
export async function withFirstFields<Row extends Copy>(clickhouse: ClickHouse, rows: Row[]): Promise<Row[]> {
  const repeats = rows.filter((row) => row.isRepeat);
  if (repeats.length === 0) return rows;
  const stored = await clickhouse.query<{ id: string; is_standing: boolean }>(STORED_COPIES, {
    runs: [...new Set(repeats.map((row) => row.run_id))],
    ids: [...new Set(repeats.map((row) => row.report_id))],
  });
  const copiesOf = groupBy(
    stored.map(({ id, is_standing, ...columns }) => ({ id, is_standing, fields: withValues(columns) })),
    ({ id }) => id,
  );

  const first = new Map<string, Buffer>();
  const outdated: string[] = [];
  for (const { report_id, optional } of rows) {
    if (first.has(report_id)) continue;
    const copies = copiesOf.get(report_id) ?? [];
    const standing = copies.find((copy) => copy.is_standing);
    first.set(report_id, standing ? Buffer.from(JSON.stringify(standing.fields)) : optional);
    const differs = ({ fields }: { fields: object }) =>
      !isDeepStrictEqual(fields, withValues(JSON.parse(optional.toString())));
    if (!standing && copies.some(differs)) outdated.push(report_id);
  }
  for (const ids of chunksOf(outdated)) {
    for (const table of FACTS_WITH_FIELDS) {
      await clickhouse.command(`DELETE FROM ${table} WHERE ${HAS_ID}`, { ids });
    }
  }
  return rows.map((row) => ({ ...row, optional: first.get(row.report_id) ?? row.optional }));
}
