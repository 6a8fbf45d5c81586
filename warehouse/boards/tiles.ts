// A board's tiles. A SQL tile holds a copy of a saved query, and runs for as long as whoever pinned it may run SQL.
import { isDeepStrictEqual } from 'node:util';
import { rangeEndsOf } from '../../core/sql-range.ts';
import type {
  Board,
  BoardSummary,
  NewTile,
  PinnedQuery,
  SeenQuery,
  Tile,
  TileChange,
} from '../../core/contracts/boards.ts';
import type { SavedQuery } from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { may, RESERVED_NAMES, rolesWith, type Actor } from '../../core/roles.ts';
import { placeholdersOf } from '../../core/sql-parameters.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { asJson, sql } from '../../infra/postgres/sql.ts';
import { ownerKeyOf } from '../../people/sharing.ts';
import { findSavedQueries, readSavedQuery } from '../analyst/saved-queries.ts';
import { editBoard, requireBoard, type Context } from './boards.ts';

const MAX_TILES = 30;

export interface TileAddress {
  board_id: string;
  tile_id: string;
}

interface StoredTile extends Omit<Tile, 'sql'> {
  pinned_query: PinnedQuery | null;
  saved_query_id: string | null;
  is_stopped: boolean;
}

// Nothing is stored about it, so a change of role counts at once. A built-in name has no role to lose.
const PINNER_MAY_RUN_SQL = sql`
  EXISTS (
    SELECT FROM app_user WHERE user_id = pinner_key AND NOT is_disabled AND role::text = ANY (${rolesWith('sql')}::text[])
  ) OR EXISTS (
    SELECT FROM api_token
    WHERE 'token ' || name = pinner_key AND user_id IS NULL AND revoked_at IS NULL
      AND role::text = ANY (${rolesWith('sql')}::text[])
  ) OR (pinner_key = 'token ' || pinned_by AND pinned_by = ANY (${RESERVED_NAMES}::text[]))`;

const tilesOf = (db: Queryable, boardId: string) =>
  db.query<StoredTile>(sql`
    SELECT tile_id, title, width, position, explore, pinned_query, saved_query_id, pinned_by, pinned_at,
      NOT (${PINNER_MAY_RUN_SQL}) AS is_stopped
    FROM board_tile WHERE board_id = ${boardId} ORDER BY position`);

export async function requireTile(db: Queryable, { board_id, tile_id }: TileAddress): Promise<StoredTile> {
  const tile = (await tilesOf(db, board_id)).find((one) => one.tile_id === tile_id);
  if (!tile) throw new AppError('not_found', 'TILE_NOT_FOUND', `This board has no tile ${tile_id}.`);
  return tile;
}

export function queryOf({ pinned_query }: StoredTile): PinnedQuery {
  if (pinned_query) return pinned_query;
  throw new AppError('invalid', 'TILE_HAS_NO_SQL', 'This tile holds an Explore view. POST /explore gives its figures.');
}

/** All that a tile keeps of a saved query. */
function copyOf({ name, query, parameters, chart }: PinnedQuery): PinnedQuery {
  const ends: string[] = rangeEndsOf(query);
  const fixed = Object.entries(parameters).filter(([parameter]) => !ends.includes(parameter));
  return { name, query, parameters: Object.fromEntries(fixed), chart };
}

/** Nobody can give a value on a board, so a query that lacks one would never run there. */
function copyToPin(saved: PinnedQuery): PinnedQuery {
  const given = [...Object.keys(saved.parameters), ...rangeEndsOf(saved.query)];
  const missing = placeholdersOf(saved.query).flatMap(({ name }) => (given.includes(name) ? [] : [name]));
  if (missing.length === 0) return copyOf(saved);
  const names = missing.join(', ');
  throw new AppError('invalid', 'TILE_NEEDS_VALUES', `Save the query with a value for: ${names}.`, undefined, [
    { code: 'TILE_NEEDS_VALUES', values: { name: names } },
  ]);
}

/** Somebody else's edit must not reach viewers under the name of a pinner who never saw it. */
function asSeen(saved: SavedQuery, { query_updated_at }: SeenQuery): SavedQuery {
  if (!query_updated_at || Date.parse(query_updated_at) === new Date(saved.updated_at).getTime()) return saved;
  throw new AppError(
    'conflict',
    'SAVED_QUERY_CHANGED',
    'The saved query has changed since it was shown. Open it again.',
  );
}

export async function readBoard(db: Queryable, actor: Actor, id: string): Promise<Board> {
  const board = await requireBoard(db, actor, id);
  const stored = await tilesOf(db, id);
  const knowsSql = may(actor.role, 'sql');
  const originIds = stored.flatMap(({ saved_query_id }) => saved_query_id ?? []);
  const origins = knowsSql ? await findSavedQueries(db, actor, originIds) : [];

  const tiles = stored.map(({ pinned_query: pinned, saved_query_id, is_stopped, ...tile }): Tile => {
    const origin = origins.find((saved) => saved.saved_query_id === saved_query_id);
    return {
      ...tile,
      sql: pinned && {
        ...pinned,
        query: knowsSql ? pinned.query : null,
        range_ends: rangeEndsOf(pinned.query),
        saved_query_id: origin ? saved_query_id : null,
        is_outdated: origin !== undefined && !isDeepStrictEqual(copyOf(origin), pinned),
        is_stopped,
      },
    };
  });
  return { ...board, tiles };
}

/** Adds it as the board's last tile. Only the demo gives `unsaved`, a query that is saved nowhere. */
export const pinTile = (
  context: Context,
  actor: Actor,
  board_id: string,
  fields: NewTile & { unsaved?: PinnedQuery },
): Promise<void> =>
  editBoard(context, actor, board_id, async (tx, board) => {
    const { explore, saved_query_id = null, unsaved, title = '', width = 6 } = fields;
    const position = (await tilesOf(tx, board_id)).length;
    if (position >= MAX_TILES)
      throw new AppError('conflict', 'TOO_MANY_TILES', `A board has at most ${MAX_TILES} tiles.`);
    const query = saved_query_id ? asSeen(await readSavedQuery(tx, actor, saved_query_id), fields) : unsaved;
    const tile_id = newId('til');
    await tx.query(sql`
      INSERT INTO board_tile (tile_id, board_id, position, title, width, explore, pinned_query, saved_query_id,
        pinner_key, pinned_by, pinned_at)
      VALUES (${tile_id}, ${board_id}, ${position}, ${title}, ${width}, ${asJson(explore)},
        ${asJson(query && copyToPin(query))}, ${saved_query_id}, ${ownerKeyOf(actor)}, ${actor.name}, ${context.clock.now()})`);
    return { action: 'board.pin', after_value: recordOf(board, await requireTile(tx, { board_id, tile_id })) };
  });

/** Pins it anew in the caller's name: as its saved query is now or, if the caller cannot open that, as it was. */
export const repinTile = (context: Context, actor: Actor, address: TileAddress, seen: SeenQuery): Promise<void> =>
  editBoard(context, actor, address.board_id, async (tx, board) => {
    const before = await requireTile(tx, address);
    const [saved] = await findSavedQueries(tx, actor, [before.saved_query_id ?? []].flat());
    const query = saved ? asSeen(saved, seen) : queryOf(before);
    await tx.query(sql`
      UPDATE board_tile
      SET pinned_query = ${asJson(copyToPin(query))}, pinner_key = ${ownerKeyOf(actor)}, pinned_by = ${actor.name},
        pinned_at = ${context.clock.now()}
      WHERE tile_id = ${address.tile_id}`);
    const after = await requireTile(tx, address);
    return { action: 'board.repin', before_value: recordOf(board, before), after_value: recordOf(board, after) };
  });

export const changeTile = (context: Context, actor: Actor, address: TileAddress, change: TileChange): Promise<void> =>
  editBoard(context, actor, address.board_id, async (tx, board) => {
    const before = await requireTile(tx, address);
    const { tile_id, title, width, position } = { ...before, ...change };
    await tx.query(sql`UPDATE board_tile SET title = ${title}, width = ${width} WHERE tile_id = ${tile_id}`);
    const others = (await idsInOrder(tx, board)).filter((id) => id !== tile_id);
    await putInOrder(tx, others.toSpliced(position, 0, tile_id));
    const after = await requireTile(tx, address);
    return { action: 'board.change_tile', before_value: recordOf(board, before), after_value: recordOf(board, after) };
  });

export const unpinTile = (context: Context, actor: Actor, address: TileAddress): Promise<void> =>
  editBoard(context, actor, address.board_id, async (tx, board) => {
    const tile = await requireTile(tx, address);
    await tx.query(sql`DELETE FROM board_tile WHERE tile_id = ${tile.tile_id}`);
    await putInOrder(tx, await idsInOrder(tx, board));
    return { action: 'board.unpin', before_value: recordOf(board, tile) };
  });

const idsInOrder = async (tx: Transaction, { board_id }: BoardSummary) =>
  (await tilesOf(tx, board_id)).map(({ tile_id }) => tile_id);

const putInOrder = (tx: Transaction, ids: string[]) =>
  tx.query(sql`
    UPDATE board_tile SET position = array_position(${ids}::text[], tile_id) - 1 WHERE tile_id = ANY (${ids}::text[])`);

function recordOf({ board_id, name }: BoardSummary, tile: StoredTile) {
  const { tile_id, title, width, position, pinned_by, explore, pinned_query: pinned, saved_query_id } = tile;
  return {
    ...{ board_id, name, tile_id, title: title || pinned?.name, width, place: position + 1, pinned_by },
    ...(pinned
      ? { saved_query_id, query: pinned.query, parameters: pinned.parameters }
      : { measure: explore?.measure }),
  };
}
