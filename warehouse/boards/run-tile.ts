import { rangeEndsOf } from '../../core/sql-range.ts';
import { requireForwardRange } from '../../core/calendar.ts';
import type { TileRun } from '../../core/contracts/boards.ts';
import type { SqlResult } from '../../core/contracts/sql.ts';
import { AppError } from '../../core/errors.ts';
import { may, type Actor } from '../../core/roles.ts';
import { runAnalystQuery, type Context } from '../analyst/run-query.ts';
import { waitForTurn } from '../analyst/waiting-line.ts';
import { requireBoard } from './boards.ts';
import { queryOf, requireTile, type TileAddress } from './tiles.ts';

/**
 * Runs what was pinned, of which the caller chooses only the range. It runs as the caller, so it is audited under their
 * name, and a view that their role may not read stays closed.
 */
export async function runTile(
  context: Context,
  actor: Actor,
  address: TileAddress,
  run: TileRun,
  isAbandoned: () => boolean,
): Promise<SqlResult> {
  requireForwardRange(run);
  // It is looked up once its turn has come, so that nothing runs that was unshared meanwhile.
  const endTurn = await waitForTurn(context.clickhouse, isAbandoned);
  try {
    const board = await requireBoard(context.db, actor, address.board_id);
    const tile = await requireTile(context.db, address);
    const { name, query, parameters } = queryOf(tile);
    if (tile.is_stopped)
      throw new AppError('conflict', 'TILE_STOPPED', `${tile.pinned_by} pinned this query, and may no longer run SQL.`);

    const range = Object.fromEntries(rangeEndsOf(query).map((end) => [end, run[end]]));
    const origin = { ...address, board: board.name, title: tile.title || name };
    const request = { query, parameters: { ...parameters, ...range }, ...origin };
    return await runAnalystQuery(context, actor, request, isAbandoned).catch((error: unknown) => {
      throw may(actor.role, 'sql') ? error : withoutSql(error);
    });
  } finally {
    endTurn();
  }
}

/** A complaint can quote the statement, or a value that its result leaves out. The audit log has it in full. */
function withoutSql(error: unknown): unknown {
  if (!(error instanceof AppError) || error.code === 'SQL_LIMIT_EXCEEDED') return error;
  if (error.code === 'SQL_REFUSED' || error.kind === 'forbidden')
    return new AppError('forbidden', 'TILE_REFUSED', 'This query reads or does something that your role may not.');
  if (error.kind !== 'invalid') return error;
  return new AppError('invalid', 'TILE_FAILED', "This tile's query failed. Whoever may run SQL can see why.");
}
