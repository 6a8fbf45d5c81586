import { idText } from '../../core/contracts/common.ts';
import type { Direction, LegacySource } from '../../core/contracts/legacy.ts';
import { AppError } from '../../core/errors.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';

export async function listDirections(db: Queryable, request: PageRequest): Promise<Page<Direction>> {
  const rows = await db.query<Direction>(
    `SELECT direction_id, name, package_id FROM legacy_direction
     WHERE $1::text IS NULL OR direction_id > $1 ORDER BY direction_id LIMIT $2`,
    [readPageToken(request.page_token, idText), request.page_size + 1],
  );
  return toPage(rows, request.page_size, (row) => row.direction_id);
}

export async function getDirection(
  db: Queryable,
  directionId: string,
): Promise<Direction & { sources: LegacySource[] }> {
  const [direction] = await db.query<Direction>(
    'SELECT direction_id, name, package_id FROM legacy_direction WHERE direction_id = $1',
    [directionId],
  );
  if (!direction) throw new AppError('not_found', 'DIRECTION_NOT_FOUND', `No direction ${directionId} was migrated.`);
  return { ...direction, sources: await readLegacySources(db, directionId) };
}

export const readLegacySources = (db: Queryable, directionId: string): Promise<LegacySource[]> =>
  db.query<LegacySource>(
    `SELECT direction_id, source_type, legacy_id, package_id, source_id, entity
     FROM legacy_source JOIN legacy_direction USING (direction_id)
     WHERE direction_id = $1 ORDER BY source_type, legacy_id`,
    [directionId],
  );
