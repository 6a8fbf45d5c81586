// Plain JavaScript without dependencies, because the corpus installs while the project's own packages still do.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const RECIPE = fileURLToPath(new URL('recipe', import.meta.url));

function hashOfRecipe() {
  const hash = createHash('sha256');
  for (const name of readdirSync(RECIPE, { recursive: true }).sort()) {
    const path = join(RECIPE, name);
    if (statSync(path).isFile()) hash.update(`${name}\0`).update(readFileSync(path));
  }
  return hash.digest('hex').slice(0, 12);
}

/** Exists only once an install of this very recipe has finished. */
export const CORPUS = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'crawlbook',
  `corpus-${hashOfRecipe()}`,
);
