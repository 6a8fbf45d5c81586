import { z } from 'zod';
import { toBusinessTime } from '../../core/calendar.ts';
import { idText } from '../../core/contracts/common.ts';
import type { LibraryChanges, LibraryChangesQuery } from '../../core/contracts/library-changes.ts';
import { AppError } from '../../core/errors.ts';
import type { ReadContext } from '../read/query.ts';
import { readLibraryState } from '../write/library.ts';

/** A cursor names the last change that was handed out. With the stamp, it is in no other history of the library. */
const placeSchema = z.object({ version: z.int().min(0), stamp: z.uint32(), asset_key: idText.or(z.literal('')) });
type Place = z.infer<typeof placeSchema>;
type Change = Place & Pick<LibraryChanges['items'][number], 'change'> & { changed_ms: number };

const BEGINNING: Place = { version: 0, stamp: 0, asset_key: '' };

const toCursor = ({ version, stamp, asset_key }: Place): string =>
  Buffer.from(JSON.stringify({ version, stamp, asset_key })).toString('base64url');

function placeOf(cursor: string): Place {
  try {
    return placeSchema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new AppError('invalid', 'INVALID_CURSOR', 'cursor is not one that this feed gave out.');
  }
}

const LAST = `
  SELECT version, stamp, asset_key FROM library_change WHERE version <= {published: UInt64}
  ORDER BY version DESC, asset_key DESC LIMIT 1`;

const AT_PLACE = `
  SELECT 1 FROM library_change
  WHERE version = {version: UInt64} AND asset_key = {asset_key: String} AND stamp = {stamp: UInt32}`;

// A change that was written twice comes once. FINAL would read far beyond the page.
const AFTER_PLACE = `
  SELECT version, stamp, asset_key, change, toUnixTimestamp64Milli(changed_at) AS changed_ms FROM library_change
  WHERE version <= {published: UInt64}
    AND (version > {version: UInt64} OR (version = {version: UInt64} AND asset_key > {asset_key: String}))
  ORDER BY version, asset_key
  LIMIT 1 BY version, asset_key
  LIMIT {limit: UInt32}`;

/** Reads only versions whose rows are all there, so no change can later appear behind a cursor. */
export async function readLibraryChanges(
  { db, clickhouse }: ReadContext,
  { cursor, page_size }: LibraryChangesQuery,
): Promise<LibraryChanges> {
  const { published_version: published } = await readLibraryState(db);
  if (cursor === 'now') {
    const [last = BEGINNING] = await clickhouse.query<Place>(LAST, { published });
    return { items: [], cursor: toCursor(last), has_more: false };
  }

  const after = cursor ? placeOf(cursor) : BEGINNING;
  if (after.version > 0 && (await clickhouse.query(AT_PLACE, after)).length === 0) {
    throw new AppError(
      'conflict',
      'CURSOR_LOST',
      'The feed no longer has the change at this cursor, as after the restore of an earlier backup. ' +
        'Empty your copy, and start again without a cursor.',
    );
  }
  const changes = await clickhouse.query<Change>(AFTER_PLACE, { ...after, published, limit: page_size + 1 });
  const page = changes.slice(0, page_size);
  return {
    items: page.map(({ asset_key, change, changed_ms }) => ({
      asset_key,
      change,
      changed_at: toBusinessTime(changed_ms),
    })),
    cursor: toCursor(page.at(-1) ?? after),
    has_more: changes.length > page_size,
  };
}
