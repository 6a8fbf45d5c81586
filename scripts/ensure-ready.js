// Installs and builds whatever is missing or stale, so that a fresh clone needs only Node.
// Usage: ensure-ready.js [--force] [server] [dashboard] [sampler-dashboard]. With no name it builds all three.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const INSTALL = {
  label: 'Installing dependencies',
  inputs: ['package-lock.json'],
  stamp: 'node_modules/.crawlbook-inputs',
  run: () => run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']),
};

/** Each but the server builds into the folder of `dist/` that has its name. */
const BUILDS = {
  server: {
    label: 'Building the server',
    inputs: ['package-lock.json', 'tsconfig.json', 'src'],
    stamp: 'dist/.inputs',
    async run() {
      for (const entry of existsSync('dist') ? readdirSync('dist') : []) {
        if (!Object.hasOwn(BUILDS, entry)) rmSync(join('dist', entry), { recursive: true });
      }
      await run('npx', ['tsc', '--noCheck', '--incremental', 'false', '--tsBuildInfoFile', 'null']);
      await run('npx', ['tsc', '--noCheck', '--project', 'src/client/tsconfig.build.json']);
      const { runReportJsonSchema } = await import('../dist/client/index.js');
      writeFileSync('dist/run-report.schema.json', `${JSON.stringify(runReportJsonSchema, null, 2)}\n`);
    },
  },
  dashboard: {
    label: 'Building the dashboard',
    inputs: ['package-lock.json', 'dashboard', 'src/core'],
    except: 'dashboard/sampler',
    stamp: 'dist/dashboard/.inputs',
    run: () => run('npx', ['vite', 'build', '--logLevel', 'warn'], 'dashboard'),
  },
  'sampler-dashboard': {
    label: "Building the sampler's pages",
    inputs: ['package-lock.json', 'dashboard', 'src/core'],
    except: 'dashboard/src/routes',
    stamp: 'dist/sampler-dashboard/.inputs',
    run: () => run('npx', ['vite', 'build', '--logLevel', 'warn'], 'dashboard/sampler'),
  },
};

async function run(command, args, cwd = '.') {
  // Standard output is kept for what the command after this one prints.
  const [status] = await once(spawn(command, args, { cwd, stdio: ['ignore', 2, 2] }), 'close');
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed in ${cwd}`);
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

async function ensure(step, isForced = false) {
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
  const named = args.filter((argument) => argument !== '--force');
  const unknown = named.find((name) => !Object.hasOwn(BUILDS, name));
  if (unknown) throw new Error(`There is no build named ${unknown}. Choose from: ${Object.keys(BUILDS).join(', ')}.`);
  const wanted = Object.entries(BUILDS).filter(([name]) => named.length === 0 || named.includes(name));
  await ensure(INSTALL);
  await Promise.all(wanted.map(([, build]) => ensure(build, args.includes('--force')).catch(fail)));
}

await main(process.argv.slice(2)).catch(fail);
