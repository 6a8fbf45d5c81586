import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Logger } from 'pino';
import type { Clock } from '../../core/clock.ts';
import { lockFolder } from '../../infra/disk.ts';
import { newSecret } from '../../infra/http/credentials.ts';
import { drain, type Api } from '../../infra/http/server.ts';
import { attempt, listenerAt, startOrClose } from '../../infra/lifecycle.ts';
import { migrateSampler } from '../../infra/migrations.ts';
import { openPGlite } from '../../infra/postgres/embedded.ts';
import { openPostgres } from '../../infra/postgres/server.ts';
import { buildSamplerApp } from '../api/app.ts';
import type { SamplerContext } from '../context.ts';
import { Meters } from '../meters.ts';
import { startWork } from '../work.ts';
import { calibrationInUse } from './calibration-in-use.ts';
import { samplerFolderOf, type SamplerConfig } from './config.ts';
import { openDownloader } from './open-render.ts';

interface Sampler {
  url: string;
  /** Null when the admin token is the user's own. */
  signInUrl: string | null;
  app: Api;
  context: SamplerContext;
  stop(): Promise<void>;
}

/** `env` configures the built-in downloader, which runs when `config` names no other. */
export function startSampler(
  config: SamplerConfig,
  env: NodeJS.ProcessEnv,
  clock: Clock,
  logger: Logger,
): Promise<Sampler> {
  const { databaseUrl, callbackUrl } = config;
  const folder = samplerFolderOf(config);
  const listener = listenerAt(config);
  return startOrClose(logger, async (teardown) => {
    await listener.check();
    const lock = await attempt(`use the folder ${folder} (CRAWLBOOK_DATA_DIR)`, () => lockFolder(folder));
    teardown.add(() => lock.release());
    const calibration = await calibrationInUse(config);
    const { render, maxRenders, close } = await openDownloader(config.downloaderUrl, env, clock, logger);
    teardown.add(close);

    const db = await attempt(`use Postgres ${databaseUrl ? 'at DATABASE_URL' : `in ${folder}`}`, async () => {
      const opened = databaseUrl ? openPostgres(databaseUrl, logger) : await openPGlite(join(folder, 'postgres'));
      teardown.add(() => opened.close());
      await migrateSampler(opened);
      return opened;
    });
    const meters = new Meters();
    const context = { db, clock, logger, meters, callbackUrl, instanceId: keptSecret(join(folder, 'instance-id')) };
    const adminToken = config.adminToken ?? keptSecret(join(folder, 'admin-token'));

    const limits = { concurrency: config.concurrency, maxRenders };
    const work = await startWork(context, { render: meters.counting(render), settings: calibration.settings }, limits);
    teardown.add(() => work.stop());
    const app = await buildSamplerApp(context, { ...config, adminToken, calibration, onWrite: work.wake });
    teardown.add(() => drain(app));
    await app.ready();
    const url = await listener.listen(app);

    // In the fragment, which a browser sends to no server or proxy.
    const signInUrl = config.adminToken ? null : `${config.publicUrl ?? url}/sign-in#token=${adminToken}`;
    return { url, signInUrl, app, context, stop: teardown.run };
  });
}

/** The file's text. A missing or empty file first gets a random one. */
function keptSecret(file: string): string {
  const kept = existsSync(file) && readFileSync(file, 'utf8').trim();
  if (kept) return kept;
  const secret = newSecret();
  writeFileSync(file, `${secret}\n`, { mode: 0o600 });
  return secret;
}
