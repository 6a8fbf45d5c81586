import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer } from 'vitest/node';
import { findChromium } from './sampler/downloader/config.ts';
import { CORPUS } from './test/support/corpus/location.js';
import { V8_FLAGS } from './test/support/v8-flags.ts';

const { CI, PATH = '', SCHEMATHESIS_PATH, SCRAPY_PATH, TEST_CLICKHOUSE_URL, WEED_PATH, YT_DLP_PATH } = process.env;
const { TEST_CERTIFICATES, TEST_DATABASE_URL, TEST_INSTALLED_IN, TEST_KAFKA_BROKERS, TEST_ON_BOTH } = process.env;
const { TEST_DRIVERS } = process.env;
const isOnPath = (program) => PATH.split(delimiter).some((folder) => existsSync(join(folder, program)));
const hasChromium = findChromium(process.env);
const missingTools = [
  !isOnPath('python3') && 'python3',
  !isOnPath('ffmpeg') && 'ffmpeg',
  !(YT_DLP_PATH || isOnPath('yt-dlp')) && 'yt-dlp, on PATH or at YT_DLP_PATH',
  !(SCRAPY_PATH || isOnPath('scrapy')) && 'scrapy, on PATH or at SCRAPY_PATH',
  !(WEED_PATH || isOnPath('weed')) && "SeaweedFS's weed, on PATH or at WEED_PATH",
].filter(Boolean);
const missingForSites = [
  !hasChromium && 'Chromium, on PATH or at CHROMIUM_PATH',
  !existsSync(CORPUS) && 'its corpus (node test/support/corpus/install.js)',
].filter(Boolean);

const hasServers = Boolean(TEST_DATABASE_URL && TEST_KAFKA_BROKERS && TEST_CLICKHOUSE_URL);

// Running every integration file on both kinds of store takes too long for CI, so there most run on one.
const ON_BOTH = ['storage', 'sampler', 'sampler-backlog', 'bad-reports', 'lock-waits'];
/** Races, leases and several readers show only on the servers. */
const ON_SERVERS = [
  // `.ci/run` runs this one on the embedded stores too, with the oldest Node.
  'exactness',
  'scheduler',
  'scheduler-control',
  'scheduler-workers',
  'queues',
  'drafts',
  'notifications',
  'subscriptions',
  'people',
  'overlap',
  'explain',
  'sql',
  // Only there is the warehouse's real name another than the one that clients see.
  'sql-discovery',
];
const isSplit = hasServers && CI === 'true' && !TEST_ON_BOTH;
const filesOf = (names) => names.map((name) => `test/integration/${name}.test.ts`);
const ONLY_FOR_SERVERS = 'test/integration/*.servers.test.ts';
const ONLY_EMBEDDED = 'test/integration/backup.test.ts';
const FAULTS_OF_SERVERS = 'test/faults/**/*.servers.test.ts';
/** These need the users and certificates that `.ci/servers` makes. */
const SIGNING_IN = 'test/integration/{tls,clickhouse}.servers.test.ts';
const FROM_SERVERS = '(.ci/servers start; eval "$(.ci/servers env)")';
const FROM_TOOLS = '(.ci/tools install; eval "$(.ci/tools env)")';
const missingServers = !hasServers && `TEST_DATABASE_URL, TEST_KAFKA_BROKERS and TEST_CLICKHOUSE_URL ${FROM_SERVERS}`;

const globalSetup = 'test/support/empty-cluster.ts';
const SUITES = [
  { name: 'unit', folder: 'unit' },
  {
    name: 'embedded',
    folder: 'integration',
    globalSetup,
    exclude: [ONLY_FOR_SERVERS, ...filesOf(isSplit ? ON_SERVERS : [])],
  },
  {
    name: 'servers',
    folder: 'integration',
    include: isSplit ? [ONLY_FOR_SERVERS, ...filesOf([...ON_BOTH, ...ON_SERVERS])] : undefined,
    exclude: [ONLY_EMBEDDED, ...(TEST_CERTIFICATES ? [] : [SIGNING_IN])],
    lacks: missingServers,
  },
  { name: 'faults', folder: 'faults', globalSetup, exclude: hasServers ? [] : [FAULTS_OF_SERVERS] },
  {
    name: 'worker',
    folder: 'worker',
    globalSetup,
    lacks: missingTools.length > 0 && `${missingTools.join('; ')} ${FROM_TOOLS}`,
  },
  {
    name: 'api',
    folder: 'api',
    globalSetup,
    lacks:
      !(SCHEMATHESIS_PATH || isOnPath('schemathesis')) && `schemathesis, on PATH or at SCHEMATHESIS_PATH ${FROM_TOOLS}`,
  },
  {
    name: 'drivers',
    folder: 'drivers',
    globalSetup,
    lacks: !TEST_DRIVERS && `ClickHouse's drivers for Python, Java and Go, at TEST_DRIVERS ${FROM_TOOLS}`,
  },
  { name: 'browser', folder: 'browser', globalSetup, lacks: !hasChromium && 'Chromium, on PATH or at CHROMIUM_PATH' },
  { name: 'sites', folder: 'sites', lacks: missingForSites.join(' and ') },
];
// `.ci/installs` makes the installation, and runs nothing else.
const INSTALLED = { name: 'installed', folder: 'installed' };
const suites = TEST_INSTALLED_IN ? [INSTALLED] : SUITES;

const notRun = [
  ...SUITES.map(({ name, lacks }) => lacks && `the ${name} suite needs ${lacks}`),
  missingServers && `${FAULTS_OF_SERVERS} need ${missingServers}`,
  hasServers && !TEST_CERTIFICATES && `${SIGNING_IN} need TEST_CERTIFICATES ${FROM_SERVERS}`,
]
  .filter((reason) => reason && !TEST_INSTALLED_IN)
  .map((reason) => `NOT RUN: ${reason}.`)
  .join('\n');
if (notRun && CI === 'true') throw new Error(`With CI=true every suite must run.\n${notRun}`);

// The suites that wait most go first, while `.ci/run` has the other Node's tests to fill the cores with.
// Not the faults, whose probes have time limits that this load would break.
// The unit files are short, so they fill the cores while the last long file ends.
const TURNS = { worker: -2, servers: -1, unit: 1 };

class KeepCoresBusy extends BaseSequencer {
  async sort(files) {
    const turnOf = ({ project }) => TURNS[project.name] ?? 0;
    return (await super.sort(files)).toSorted((a, b) => turnOf(a) - turnOf(b));
  }
}

const tellEarlyAndWhatDidNotRun = {
  // Vitest gives the reasons only at the end, which in CI is a quarter of an hour away.
  onTestCaseResult(test) {
    const { state, errors } = test.result();
    if (state !== 'failed') return;
    // A time-out's stack lacks its message.
    for (const { message, stack } of errors) console.log(`FAILED: ${test.fullName}: ${message}\n${stack}`);
  },
  onTestRunEnd: () => void (notRun && console.log(notRun)),
};

export default defineConfig({
  test: {
    sequence: { sequencer: KeepCoresBusy },
    // One more than there are cores, since many files spend their time waiting for a server to stop or a lease to end.
    maxWorkers: availableParallelism() + 1,
    // Otherwise each suite compiles the whole source again.
    experimental: { fsModuleCache: true, fsModuleCachePath: '.cache/vitest' },
    reporters: ['default', tellEarlyAndWhatDidNotRun],
    projects: suites
      .filter(({ lacks }) => !lacks)
      .map(({ name, folder, globalSetup, include, exclude }) => ({
        test: {
          name,
          include: include ?? [`test/${folder}/**/*.test.ts`],
          exclude: exclude ?? [],
          // A zone far from Singapore's shows up any use of the machine's own.
          env: { TEST_ADAPTERS: name, TZ: 'America/Los_Angeles' },
          globalSetup,
          // Files share a process, which spares each seconds of loading and compiling. Each still has its own storage.
          isolate: false,
          // The unit tests repeat the same few functions, which is what optimizing is for.
          execArgv: name === 'unit' ? [] : V8_FLAGS,
          testTimeout: 120_000,
          hookTimeout: 120_000,
          // The default of a second is too short for a busy machine.
          expect: { poll: { timeout: 60_000 } },
        },
      })),
  },
});
