import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { shelfOf } from './content.js';
import { writeFiles } from './files.js';
import { FRAMEWORK_SITES } from './framework-list.js';

/** In the order of their shelves of text. */
const FRAMEWORKS = [
  { name: 'next', program: 'next', output: 'out', assets: '_next' },
  { name: 'sveltekit', program: 'vite', output: 'build', assets: '_app' },
  { name: 'astro', program: 'astro', output: 'dist', assets: '_astro' },
];
const env = {
  ...process.env,
  NODE_ENV: 'production',
  NEXT_TELEMETRY_DISABLED: '1',
  ASTRO_TELEMETRY_DISABLED: '1',
  // Or else Next.js may ask the registry for what it thinks the lock file lacks.
  NEXT_IGNORE_INCORRECT_LOCKFILE: '1',
};

async function buildFramework({ name, program, output, assets }, shelf, built, content) {
  const folder = resolve('frameworks', name);
  const sites = Object.keys(FRAMEWORK_SITES).filter((site) => site.startsWith(`${name}-`));
  const articles = Object.fromEntries(sites.map((site) => [site, shelfOf(content[site.slice(-2)], shelf)]));
  writeFiles(folder, Object.fromEntries(sites.map((site) => [`src/${site}.json`, JSON.stringify(articles[site])])));
  await promisify(execFile)(process.execPath, [resolve('node_modules/.bin', program), 'build'], { cwd: folder, env });
  for (const site of sites) {
    cpSync(join(folder, output, site), join(built, site), { recursive: true });
    cpSync(join(folder, output, assets), join(built, site, assets), { recursive: true });
    for (const [path, value] of Object.entries(FRAMEWORK_SITES[site].api?.(articles[site]) ?? {})) {
      writeFiles(join(built, site, 'api'), { [path]: JSON.stringify(value) });
    }
  }
}

export async function buildFrameworks(built, content) {
  const builds = FRAMEWORKS.map((framework, shelf) => buildFramework(framework, shelf, built, content));
  // All have to end before a failure of one removes their folder.
  await Promise.allSettled(builds);
  await Promise.all(builds);
}
