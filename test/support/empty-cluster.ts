import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { migratePostgres } from '../../infra/migrations.ts';
import { openPGlite } from '../../infra/postgres/embedded.ts';
import { migrationsOf } from '../../infra/sql-files.ts';

const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

/** Creating and migrating a PGlite cluster takes seconds, so it is done once, and test files copy it. */
export async function setup() {
  const manifest = readFileSync(pathOf('node_modules/@electric-sql/pglite/package.json'));
  const recipe = createHash('sha256')
    .update(manifest)
    .update(JSON.stringify(migrationsOf('postgres')));
  const folder = pathOf(`.cache/pglite-${recipe.digest('hex').slice(0, 12)}`);
  if (!existsSync(folder)) {
    const own = `${folder}.${process.pid}`;
    mkdirSync(pathOf('.cache'), { recursive: true });
    const db = await openPGlite(own);
    await migratePostgres(db);
    await db.close();
    // Another run may have got there first.
    if (existsSync(folder)) rmSync(own, { recursive: true });
    else renameSync(own, folder);
  }
  process.env.TEST_PGLITE_CLUSTER = folder;
}
