// Installs and builds whatever is missing or stale, so that a fresh clone needs only Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const isForced = process.argv.includes('--force');

const STEPS = [
  {
    label: 'Installing dependencies',
    inputs: ['package-lock.json'],
    stamp: 'node_modules/.crawlbook-inputs',
    run: () => run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']),
  },
  {
    label: 'Building the server',
    inputs: ['package-lock.json', 'tsconfig.json', 'src'],
    stamp: 'dist/.inputs',
    isBuild: true,
    run() {
      for (const entry of existsSync('dist') ? readdirSync('dist') : []) {
        if (entry !== 'dashboard') rmSync(join('dist', entry), { recursive: true });
      }
      run('npx', ['tsc', '--noCheck', '--incremental', 'false', '--tsBuildInfoFile', 'null']);
    },
  },
  {
    label: 'Building the dashboard',
    inputs: ['package-lock.json', 'dashboard', 'src/core'],
    stamp: 'dist/dashboard/.inputs',
    isBuild: true,
    run: () => run('npx', ['vite', 'build', '--logLevel', 'warn'], 'dashboard'),
  },
];

function run(command, args, cwd = '.') {
  // Standard output is kept for what the command after this one prints.
  const { status, error } = spawnSync(command, args, { cwd, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`${command} ${args.join(' ')} failed${error ? `: ${error.message}` : ''}`);
  process.exit(1);
}

function filesUnder(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}

function fingerprint(inputs) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

for (const step of STEPS) {
  const current = fingerprint(step.inputs);
  const isFresh = existsSync(step.stamp) && readFileSync(step.stamp, 'utf8') === current;
  if (isFresh && !(isForced && step.isBuild)) continue;
  console.error(`${step.label}…`);
  step.run();
  mkdirSync(dirname(step.stamp), { recursive: true });
  writeFileSync(step.stamp, current);
}
