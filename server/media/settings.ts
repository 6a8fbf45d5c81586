import type { MediaSettings, MediaSettingsChange } from '../../core/contracts/media.ts';
import { onlyRow, type Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { recordAudit } from '../../people/audit.ts';
import type { ApiContext } from '../api/context.ts';

export const allowsOutsideThumbnails = async (db: Queryable): Promise<boolean> =>
  onlyRow(
    await db.query<{ is_allowed: boolean }>(
      sql`SELECT EXISTS (SELECT FROM media_setting WHERE allows_outside_thumbnails) AS is_allowed`,
    ),
  ).is_allowed;

export const readMediaSettings = async ({ db, media }: ApiContext): Promise<MediaSettings> => ({
  has_store: media !== null,
  allows_outside_thumbnails: await allowsOutsideThumbnails(db),
});

export async function changeMediaSettings(
  context: ApiContext,
  actor: string,
  { allows_outside_thumbnails: isAllowed }: MediaSettingsChange,
): Promise<MediaSettings> {
  await context.db.transaction(async (tx) => {
    await tx.query(sql`INSERT INTO media_setting DEFAULT VALUES ON CONFLICT DO NOTHING`);
    const changed = await tx.query(sql`
      UPDATE media_setting SET allows_outside_thumbnails = ${isAllowed}
      WHERE allows_outside_thumbnails <> ${isAllowed} RETURNING 1`);
    if (changed.length === 0) return;
    await recordAudit(tx, { actor, at: context.clock.now(), package_id: null }, [
      { action: isAllowed ? 'media.allow_outside_thumbnails' : 'media.forbid_outside_thumbnails' },
    ]);
  });
  return readMediaSettings(context);
}
