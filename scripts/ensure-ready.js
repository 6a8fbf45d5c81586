// Installs and builds whatever is missing or stale, so that a fresh clone needs only Node.
// Usage: ensure-ready.js [--force | --no-build] [server] [dashboard] [sampler-dashboard]. With no name it builds all three.
// It is also the package's `prepare` script, which npm runs to pack it or to install it from a git URL.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Each but the server builds into the folder of `dist/` that has its name. */
const BUILDS = {
  server: {
    label: 'Building the server',
    inputs: ['package-lock.json', 'tsconfig.json', ...JSON.parse(readFileSync('tsconfig.json')).include],
    except: 'sampler/pages',
    stamp: 'dist/.inputs',
    async run() {
      for (const entry of existsSync('dist') ? readdirSync('dist') : []) {
        if (!Object.hasOwn(BUILDS, entry)) rmSync(join('dist', entry), { recursive: true });
      }
      // Each file compiles alone, so the dependencies' declarations need not be read.
      await run('npx', ['tsc', '--noCheck', '--noResolve', '--incremental', 'false', '--tsBuildInfoFile', 'null']);
      await run('npx', ['tsc', '--noCheck', '--project', 'client/tsconfig.build.json']);
      const { runReportJsonSchema } = await import('../dist/client/index.js');
      writeFileSync('dist/run-report.schema.json', `${JSON.stringify(runReportJsonSchema, null, 2)}\n`);
    },
  },
  dashboard: {
    label: 'Building the dashboard',
    inputs: ['package-lock.json', 'dashboard', 'core'],
    stamp: 'dist/dashboard/.inputs',
    run: () => run('npx', ['vite', 'build', '--logLevel', 'warn'], 'dashboard'),
  },
  'sampler-dashboard': {
    label: "Building the sampler's pages",
    inputs: ['package-lock.json', 'dashboard', 'core', 'sampler'],
    except: 'dashboard/src/routes',
    stamp: 'dist/sampler-dashboard/.inputs',
    run: () => run('npx', ['vite', 'build', '--logLevel', 'warn'], 'sampler/pages'),
  },
};

async function run(command, args, cwd = '.') {
  // Standard output is kept for what the command after this one prints.
  const [status] = await once(spawn(command, args, { cwd, stdio: ['ignore', 2, 2] }), 'close');
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed in ${cwd}`);
}

/** Whether npm's record of node_modules has every locked package, whichever command put them there. */
function isInstalled() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const [locked, present] = ['package-lock.json', record].map((file) => JSON.parse(readFileSync(file)).packages);
  return Object.entries(locked).every(([path, { version, optional }]) =>
    present[path] ? present[path].version === version : optional || path === '',
  );
}

async function install() {
  console.error('Installing dependencies…');
  // The npm that started this script hands its own flags down.
  const undoInherited = ['--global=false', '--location=project', '--dry-run=false'];
  await run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', ...undoInherited]);
}

/** As in `npm ci --omit=dev`, which must not end with the build tools installed after all. */
function isInstallWithoutTools() {
  const { npm_command, npm_config_global, npm_lifecycle_event, npm_package_resolved } = process.env;
  const isForAnotherProject = npm_package_resolved || npm_config_global;
  const isOwnInstall = npm_lifecycle_event === 'prepare' && ['install', 'ci'].includes(npm_command);
  return isOwnInstall && !isForAnotherProject && !existsSync('node_modules/vite');
}

/** There npm links its temporary clone into the global folder, deletes the clone, and reports success. */
function refuseGlobalInstallFromGit() {
  const { npm_config_global, npm_config_location, _PACOTE_NO_PREPARE_: isInNpmsClone } = process.env;
  if (isInNpmsClone && (npm_config_global === 'true' || npm_config_location === 'global')) {
    throw new Error(
      'npm cannot build a git URL for a global install. Run `npm pack URL`, and install the file it makes.',
    );
  }
}

function filesUnder(path, except) {
  if (path === except) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort()
    .flatMap((name) => filesUnder(join(path, name), except));
}

function fingerprint({ inputs, except }) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap((path) => filesUnder(path, except))) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

async function ensure(step, isForced) {
  const current = fingerprint(step);
  if (!isForced && existsSync(step.stamp) && readFileSync(step.stamp, 'utf8') === current) return;
  console.error(`${step.label}…`);
  await step.run();
  mkdirSync(dirname(step.stamp), { recursive: true });
  writeFileSync(step.stamp, current);
}

function fail(error) {
  console.error(error.message);
  // Not an exit: the builds that still run are left to end.
  process.exitCode = 1;
}

async function main(args) {
  const named = args.filter((argument) => !['--force', '--no-build'].includes(argument));
  const unknown = named.find((name) => !Object.hasOwn(BUILDS, name));
  if (unknown) throw new Error(`There is no build named ${unknown}. Choose from: ${Object.keys(BUILDS).join(', ')}.`);
  const wanted = Object.entries(BUILDS).filter(([name]) => named.length === 0 || named.includes(name));
  refuseGlobalInstallFromGit();
  if (isInstallWithoutTools()) return console.error('Not building, since the development dependencies were left out.');
  if (!isInstalled()) await install();
  if (args.includes('--no-build')) return;
  await Promise.all(wanted.map(([, build]) => ensure(build, args.includes('--force')).catch(fail)));
}

await main(process.argv.slice(2)).catch(fail);
