import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openEmbeddedClickHouse } from '../../infra/clickhouse/embedded.ts';
import { migrateClickHouse, migratePostgres } from '../../infra/migrations.ts';
import { openPGlite } from '../../infra/postgres/embedded.ts';
import { migrationsOf } from '../../infra/sql-files.ts';

const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

/** The folder that `fill` makes, kept until the engine, the migrations or the code that applies them changes. */
async function template(store, engine, fill) {
  const recipe = createHash('sha256')
    .update(readFileSync(pathOf(`node_modules/${engine}/package.json`)))
    .update(readFileSync(pathOf('infra/migrations.ts')))
    .update(JSON.stringify(migrationsOf(store)));
  const folder = pathOf(`.cache/${store}-${recipe.digest('hex').slice(0, 12)}`);
  if (existsSync(folder)) return folder;
  const own = `${folder}.${process.pid}`;
  mkdirSync(pathOf('.cache'), { recursive: true });
  await fill(own);
  // Another run may have got there first.
  if (existsSync(folder)) rmSync(own, { recursive: true });
  else renameSync(own, folder);
  return folder;
}

/** Creating and migrating the embedded stores takes seconds, so it is done once, and test files copy them. */
export async function setup() {
  process.env.TEST_PGLITE_CLUSTER = await template('postgres', '@electric-sql/pglite', async (folder) => {
    const db = await openPGlite(folder);
    await migratePostgres(db);
    await db.close();
  });
  process.env.TEST_EMPTY_WAREHOUSE = await template('clickhouse', 'chdb', async (folder) => {
    const clickhouse = await openEmbeddedClickHouse(folder);
    // No other process has this folder, so there is no lock to take in Postgres.
    await migrateClickHouse({ exclusive: (_, work) => work() }, clickhouse);
    await clickhouse.close();
  });
}
