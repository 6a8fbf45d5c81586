import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { defineConfig } from 'vitest/config';

const { CI, CHROMIUM_PATH, PATH = '', TEST_DATABASE_URL, TEST_KAFKA_BROKERS } = process.env;
const isOnPath = (program) => PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));
const hasChromium = CHROMIUM_PATH || ['chromium', 'chromium-browser'].some(isOnPath);

const globalSetup = 'test/support/empty-cluster.ts';
const SUITES = [
  { name: 'unit', folder: 'unit' },
  { name: 'embedded', folder: 'integration', globalSetup },
  {
    name: 'servers',
    folder: 'integration',
    lacks:
      !(TEST_DATABASE_URL && TEST_KAFKA_BROKERS) &&
      'TEST_DATABASE_URL and TEST_KAFKA_BROKERS (.ci/servers start; eval "$(.ci/servers env)")',
  },
  { name: 'browser', folder: 'browser', globalSetup, lacks: !hasChromium && 'Chromium, on PATH or at CHROMIUM_PATH' },
];

const notRun = SUITES.filter(({ lacks }) => lacks)
  .map(({ name, lacks }) => `NOT RUN: the ${name} suite needs ${lacks}.`)
  .join('\n');
if (notRun && CI === 'true') throw new Error(`With CI=true every suite must run.\n${notRun}`);

export default defineConfig({
  test: {
    // The default leaves a core free, which on a small machine means one file at a time.
    maxWorkers: '100%',
    reporters: ['default', { onTestRunEnd: () => void (notRun && console.log(notRun)) }],
    projects: SUITES.filter(({ lacks }) => !lacks).map(({ name, folder, globalSetup }) => ({
      test: {
        name,
        include: [`test/${folder}/**/*.test.ts`],
        // Tests that only make sense on one kind of server.
        exclude: name === 'servers' ? [] : ['**/*.servers.test.ts'],
        // A zone far from Singapore's shows up any use of the machine's own.
        env: { TEST_ADAPTERS: name, TZ: 'America/Los_Angeles' },
        globalSetup,
        // Files share a process, which spares each seconds of loading and compiling. Each still has its own storage.
        isolate: name === 'unit',
        testTimeout: 120_000,
        hookTimeout: 120_000,
      },
    })),
  },
});
