import { Command } from 'commander';
import { calibrateCommand } from './calibrate.ts';
import type { JudgeFlags } from './judge.ts';
import { openRender } from './open-render.ts';
import { serveSampler } from './serve.ts';

const DATA_DIR = 'its state is in the subfolder sampler (CRAWLBOOK_DATA_DIR, default ./data)';

export function samplerCommand(): Command {
  const sampler = new Command('sampler').description('decide once for each domain whether its pages need a browser');

  sampler
    .command('serve')
    .description("serve the sampler's API and pages")
    .option('--host <address>', 'address to listen on (HOST, default 127.0.0.1)')
    .option('--port <number>', 'port to listen on (PORT, default 3100)')
    .option('--data-dir <folder>', DATA_DIR)
    .addHelpText('after', '\nThe other settings are environment variables: see docs/sampler.md.')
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
