// Follows the recipe into the user's cache folder. Needs npm, apt-get and dpkg-deb, but not root.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CORPUS, RECIPE } from './location.js';

const draft = `${CORPUS}.${process.pid}`;
const work = join(draft, 'work');
const run = (program, args) => promisify(execFile)(program, args, { cwd: work });

/** For a machine whose package lists are missing or stale. The system's own lists, and their lock, are left alone. */
async function fetchPrivateLists() {
  await mkdir(join(work, 'lists/partial'), { recursive: true });
  const settings = join(work, 'apt.conf');
  await writeFile(
    settings,
    `Dir::State::Lists "${work}/lists";\nDir::Cache "${work}";\n#clear APT::Update::Post-Invoke;\n`,
  );
  await run('apt-get', ['-c', settings, 'update', '-qq']);
  return ['-c', settings];
}

async function unpackDebianPackages() {
  const packages = (await readFile(join(work, 'debian-packages.txt'), 'utf8')).trim().split('\n');
  const download = (options) => run('apt-get', [...options, 'download', '-qq', ...packages]);
  await download([]).catch(async (error) => {
    if (error.code === 'ENOENT') throw new Error("The corpus's documentation comes from Debian, and needs apt-get.");
    await download(await fetchPrivateLists());
  });
  // Into one tree, because the manuals reach their scripts by links into other packages.
  for (const file of await readdir(work)) {
    if (file.endsWith('.deb')) await run('dpkg-deb', ['--extract', file, join(draft, 'debian')]);
  }
}

async function install() {
  await cp(RECIPE, work, { recursive: true });
  const fetches = [unpackDebianPackages(), run('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'])];
  // Both have to end before a failure of either removes their folder.
  await Promise.allSettled(fetches);
  await Promise.all(fetches);
  await run(process.execPath, ['build.js', draft]);
  await rm(work, { recursive: true });
  await rename(draft, CORPUS).catch((error) => {
    const finishedByAnother = existsSync(CORPUS);
    if (!finishedByAnother) throw error;
  });
}

if (!existsSync(CORPUS)) await install().finally(() => rm(draft, { recursive: true, force: true }));
