// Boards: who sees and changes which. Their tiles are in tiles.ts.
import { requireForwardRange } from '../../core/calendar.ts';
import type { BoardChange, BoardsQuery, BoardSummary, NewBoard } from '../../core/contracts/boards.ts';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import { may, type Actor } from '../../core/roles.ts';
import { anyCasePattern, onlyRow, type Queryable, type Transaction } from '../../infra/postgres/database.ts';
import { allOf, asJson, empty, sql, type Sql } from '../../infra/postgres/sql.ts';
import type { Stores } from '../../infra/stores.ts';
import { recordOwnAudit, type AuditEntry } from '../../people/audit.ts';
import { ownerKeyOf } from '../../people/sharing.ts';

export type Context = Pick<Stores, 'db' | 'clock'>;

const MAX_BOARDS_PER_OWNER = 50;

/** An admin finds every board, and others their own and the shared ones. */
function selectVisible(actor: Actor, condition: Sql): Sql {
  const canChange = sql`(owner_key = ${ownerKeyOf(actor)} OR ${may(actor.role, 'administer')}::boolean)`;
  return sql`
    SELECT board_id, name, description, range, is_shared, owner, is_sample, created_at, updated_at,
      ${canChange} AS can_change,
      ARRAY(SELECT width FROM board_tile t WHERE t.board_id = board.board_id ORDER BY position) AS widths
    FROM board WHERE (${canChange} OR is_shared) AND ${condition}`;
}

/** Newest first. */
export async function listBoards(db: Queryable, actor: Actor, request: BoardsQuery): Promise<Page<BoardSummary>> {
  const { keyword, page_size, page_token } = request;
  const after = readPageToken(page_token, idText);
  const pattern = keyword && anyCasePattern(keyword);
  const isListed = allOf(
    after && sql`board_id < ${after}`,
    pattern && sql`name ~ ${pattern} OR description ~ ${pattern}`,
  );
  const rows = await db.query<BoardSummary>(
    sql`${selectVisible(actor, isListed)} ORDER BY board_id DESC LIMIT ${page_size + 1}`,
  );
  return toPage(rows, page_size, (row) => row.board_id);
}

export async function requireBoard(db: Queryable, actor: Actor, id: string, lock = empty): Promise<BoardSummary> {
  const [board] = await db.query<BoardSummary>(sql`${selectVisible(actor, sql`board_id = ${id}`)} ${lock}`);
  if (!board) throw new AppError('not_found', 'BOARD_NOT_FOUND', `There is no board ${id}, or it is not shared.`);
  return board;
}

export function createBoard(
  { db, clock }: Context,
  actor: Actor,
  fields: NewBoard & { is_sample?: boolean },
): Promise<BoardSummary> {
  const { name, description = '', range = 'last_7_days', is_shared = false, is_sample = false } = fields;
  refuseReversed(range);
  const [id, ownerKey, now] = [newId('brd'), ownerKeyOf(actor), clock.now()];
  return db.transaction(async (tx) => {
    await tx.query(sql`SELECT pg_advisory_xact_lock(hashtextextended(${`boards of ${ownerKey}`}, 0))`);
    const { owned } = onlyRow(
      await tx.query<{ owned: number }>(sql`SELECT count(*)::int AS owned FROM board WHERE owner_key = ${ownerKey}`),
    );
    if (owned >= MAX_BOARDS_PER_OWNER)
      throw new AppError('conflict', 'TOO_MANY_BOARDS', `One owner has at most ${MAX_BOARDS_PER_OWNER} boards.`);
    await tx.query(sql`
      INSERT INTO board (board_id, owner_key, owner, name, description, range, is_shared, is_sample, created_at, updated_at)
      VALUES (${id}, ${ownerKey}, ${actor.name}, ${name}, ${description}, ${asJson(range)}, ${is_shared}, ${is_sample},
        ${now}, ${now})`);
    const board = await requireBoard(tx, actor, id);
    await recordOwnAudit(tx, actor, now, { action: 'board.create', after_value: recordOf(board) });
    return board;
  });
}

/** Every change of a board or its tiles goes through here, one at a time. `work` gives what to audit. */
export function editBoard(
  { db, clock }: Context,
  actor: Actor,
  id: string,
  work: (tx: Transaction, board: BoardSummary) => Promise<AuditEntry>,
): Promise<void> {
  return db.transaction(async (tx) => {
    const board = await requireBoard(tx, actor, id, sql`FOR UPDATE`);
    if (!board.can_change)
      throw new AppError('forbidden', 'NOT_THE_BOARD_OWNER', `Only ${board.owner} or an admin can change this board.`);
    const entry = await work(tx, board);
    await tx.query(sql`UPDATE board SET updated_at = ${clock.now()} WHERE board_id = ${id}`);
    await recordOwnAudit(tx, actor, clock.now(), entry);
  });
}

export const changeBoard = (context: Context, actor: Actor, id: string, change: BoardChange): Promise<void> =>
  editBoard(context, actor, id, async (tx, before) => {
    const after = { ...before, ...change };
    refuseReversed(after.range);
    await tx.query(sql`
      UPDATE board
      SET name = ${after.name}, description = ${after.description}, range = ${asJson(after.range)},
        is_shared = ${after.is_shared}
      WHERE board_id = ${id}`);
    return { action: 'board.change', before_value: recordOf(before), after_value: recordOf(after) };
  });

export const deleteBoard = (context: Context, actor: Actor, id: string): Promise<void> =>
  editBoard(context, actor, id, async (tx, board) => {
    await tx.query(sql`DELETE FROM board WHERE board_id = ${id}`);
    return { action: 'board.delete', before_value: recordOf(board) };
  });

export async function eraseSampleBoards(db: Queryable): Promise<void> {
  await db.query(sql`DELETE FROM board WHERE is_sample`);
}

function refuseReversed(range: BoardSummary['range']): void {
  if (typeof range !== 'string') requireForwardRange(range);
}

const recordOf = ({ board_id, name, description, owner, range, is_shared }: BoardSummary) => ({
  ...{ board_id, name, description, owner, is_shared },
  range: typeof range === 'string' ? range : `${range.from} – ${range.to}`,
});
