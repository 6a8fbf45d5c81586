import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { openPGlite } from '../../src/storage/pglite-database.ts';

const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));

/** Creating a PGlite cluster takes seconds, so it is done once for each PGlite version, and test files copy it. */
export async function setup() {
  const manifest = readFileSync(pathOf('node_modules/@electric-sql/pglite/package.json'));
  const folder = pathOf(`.cache/pglite-${createHash('sha256').update(manifest).digest('hex').slice(0, 12)}`);
  if (!existsSync(folder)) {
    const own = `${folder}.${process.pid}`;
    mkdirSync(pathOf('.cache'), { recursive: true });
    await (await openPGlite(own)).close();
    // Another run may have got there first.
    if (existsSync(folder)) rmSync(own, { recursive: true });
    else renameSync(own, folder);
  }
  process.env.TEST_PGLITE_CLUSTER = folder;
}
