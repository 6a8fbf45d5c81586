import { Command } from 'commander';
import { SECOND, systemClock } from '../../core/clock.ts';
import { stopRequest } from '../../infra/lifecycle.ts';
import { createLogger } from '../../infra/logger.ts';
import { warnOfShortToken, type ServiceFlags } from '../../infra/settings.ts';
import { calibrateCommand } from './calibrate.ts';
import { readSamplerConfig } from './config.ts';
import type { JudgeFlags } from './judge.ts';
import { openRender } from './open-render.ts';

const DATA_DIR = 'its state is in the subfolder sampler (CRAWLBOOK_DATA_DIR, default ./data)';

export function samplerCommand(): Command {
  const sampler = new Command('sampler').description('decide once for each domain whether its pages need a browser');

  sampler
    .command('serve')
    .description("serve the sampler's API and pages")
    .option('--host <address>', 'address to listen on (HOST, default 127.0.0.1)')
    .option('--port <number>', 'port to listen on (PORT, default 3100)')
    .option('--data-dir <folder>', DATA_DIR)
    .addHelpText('after', '\nThe other settings are environment variables: see docs/sampler/service.md.')
    .action(serveSampler);

  sampler
    .command('judge')
    .description("print a domain's verdict and evidence, storing nothing")
    .argument('<domain>', 'a host name')
    .option('--json', 'print the whole judgement as JSON')
    .option('--data-dir <folder>', DATA_DIR)
    .action(async (domain: string, flags: JudgeFlags) => (await import('./judge.ts')).judge(domain, flags));

  return sampler.addCommand(calibrateCommand(openRender));
}

const SHUTDOWN_LIMIT_MS = 30 * SECOND;

/** Serves until a signal says to stop. */
async function serveSampler(flags: ServiceFlags): Promise<void> {
  const config = readSamplerConfig(process.env, flags);
  const logger = createLogger(config.logLevel);
  warnOfShortToken(logger, 'CRAWLBOOK_ADMIN_TOKEN', config.adminToken);
  warnOfShortToken(logger, 'SAMPLER_PARTNER_TOKEN', config.partnerToken);
  const stopRequested = stopRequest(logger, SHUTDOWN_LIMIT_MS);

  // Loaded only now, so that a bad setting answers at once.
  const { startSampler } = await import('./service.ts');
  const sampler = await startSampler(config, process.env, systemClock, logger);
  console.log(`crawlbook sampler is ready at ${config.publicUrl ?? sampler.url}`);
  if (sampler.signInUrl) console.log(`Sign in with this link, whose token also opens the API: ${sampler.signInUrl}`);

  await stopRequested;
  await sampler.stop();
  logger.info('Stopped');
}
