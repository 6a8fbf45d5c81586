import type { NamedSource } from '../../core/contracts/overlap.ts';
import type { Queryable } from '../../infra/postgres/database.ts';

const NAMES = `
  SELECT source_id, source_type, platform, label, deleted_at IS NOT NULL AS is_deleted FROM source
  WHERE source_id = ANY ($1::text[])`;

/** Gives a look-up for these sources, deleted ones too. */
export async function nameSources(db: Queryable, sourceIds: string[]): Promise<(sourceId: string) => NamedSource> {
  const rows = await db.query<NamedSource>(NAMES, [[...new Set(sourceIds)]]);
  const byId = new Map(rows.map((row) => [row.source_id, row]));
  return (sourceId) => {
    const source = byId.get(sourceId);
    if (!source) throw new Error(`The catalog has no source ${sourceId}`);
    return source;
  };
}
