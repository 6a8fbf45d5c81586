import { z } from 'zod';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';

const placeSchema = z.object({ rank: z.number(), source_id: idText });
type Place = z.infer<typeof placeSchema>;

const lowestFirst = (a: Place, b: Place) =>
  a.rank - b.rank || Number(a.source_id > b.source_id) - Number(a.source_id < b.source_id);

/** A page of rows that were computed whole: the lowest rank first, then by id. */
export function rankedPage<Row extends { source_id: string }>(
  rows: Row[],
  rankOf: (row: Row) => number,
  { page_size, page_token }: PageRequest,
): Page<Row> {
  const after = readPageToken(page_token, placeSchema);
  const rest = rows
    .map((row) => ({ row, rank: rankOf(row), source_id: row.source_id }))
    .filter((place) => after === null || lowestFirst(after, place) < 0)
    .sort(lowestFirst);
  const page = toPage(rest, page_size, ({ rank, source_id }) => ({ rank, source_id }));
  return { ...page, items: page.items.map(({ row }) => row) };
}
