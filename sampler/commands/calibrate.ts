import { mkdir, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import type { Logger } from 'pino';
import { systemClock, type Clock } from '../../core/clock.ts';
import { messageOf } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { attempt, StartupError } from '../../infra/lifecycle.ts';
import { createLogger } from '../../infra/logger.ts';
import { wholeIn } from '../../infra/settings.ts';
import type { LabelledDomain } from '../calibration/labels.ts';
import type { Sample } from '../calibration/measures.ts';
import type { RenderPort } from '../judge/render-port.ts';
import { readSamplerConfig, samplerFolderOf } from './config.ts';

type OpenRender = (
  env: NodeJS.ProcessEnv,
  clock: Clock,
  logger: Logger,
) => Promise<{ render: RenderPort; close(): Promise<void> }>;

interface CalibrateFlags {
  output?: string;
  measures?: string;
  dataDir?: string;
  retryUnreachable: boolean;
  concurrency: number;
  seed: number;
}

const SHOWN_FAILURES = 10;

const wholeNumber = (least: number, most: number) => (text: string) => {
  const value = wholeIn(least, most)(text);
  if (value !== undefined) return value;
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
};

export const calibrateCommand = (openRender: OpenRender): Command =>
  new Command('calibrate')
    .description('fit the thresholds to labelled domains, and check the launch gates')
    .argument('<labels>', 'a CSV file with the columns domain, label, language and labelled_by')
    .option(
      '--output <path>',
      'the file to write (SAMPLER_CALIBRATION, default sampler/calibration.json in the data folder)',
    )
    .option('--measures <folder>', 'where measures are kept (default sampler/measures in the data folder)')
    .option('--retry-unreachable', 'sample again the domains that did not answer', false)
    .option('--concurrency <domains>', 'how many to sample at a time', wholeNumber(1, 64), 4)
    .option('--seed <number>', 'decides which domains are held out', wholeNumber(0, 2 ** 31), 1)
    .option('--data-dir <folder>', 'folder for embedded state (CRAWLBOOK_DATA_DIR, default ./data)')
    .addHelpText('after', '\nSee docs/sampler/calibration.md.')
    .action((path: string, flags: CalibrateFlags) => runCalibration(path, flags, openRender));

async function runCalibration(path: string, flags: CalibrateFlags, openRender: OpenRender): Promise<void> {
  // Loaded late, as every command loads this file.
  const { readLabelFile } = await import('../calibration/labels.ts');
  const { calibrate } = await import('../calibration/calibrate.ts');
  const { formatReport } = await import('../calibration/report.ts');
  const { writeJson } = await import('../calibration/measures.ts');

  const home = samplerFolderOf(readSamplerConfig(process.env, flags));
  const output = resolve(flags.output || process.env.SAMPLER_CALIBRATION || join(home, 'calibration.json'));
  const folder = resolve(flags.measures ?? join(home, 'measures'));
  const labels = await attempt(`read ${path}`, () => readLabelFile(path));
  // Found now, not after hours of sampling.
  await attempt(`write ${output}`, async () => {
    if (output === resolve(path)) throw new Error('it is the file of labels.');
    await mkdir(dirname(output), { recursive: true, mode: 0o700 });
    if ((await stat(output).catch(() => null))?.isDirectory()) throw new Error('it is a folder.');
  });
  await attempt(`keep measures in ${folder}`, () => mkdir(folder, { recursive: true, mode: 0o700 }));

  const samples = await sampleAll(labels, folder, flags, openRender);
  const calibration = calibrate(samples, flags.seed, systemClock.now());
  await attempt(`write ${output}`, () => writeJson(output, calibration));
  console.log(`${formatReport(calibration)}\n\nWrote ${output}. The sampler reads it when it starts.`);
}

async function sampleAll(
  labels: LabelledDomain[],
  folder: string,
  { concurrency, retryUnreachable }: CalibrateFlags,
  openRender: OpenRender,
): Promise<Sample[]> {
  const { collectSamples, measureDomain } = await import('../calibration/measures.ts');
  // A refit opens no downloader.
  let downloader: ReturnType<OpenRender> | undefined;
  async function measure(domain: string) {
    downloader ??= openRender(process.env, systemClock, createLogger('warn'));
    return measureDomain(domain, { render: (await downloader).render, clock: systemClock });
  }
  const progress = (line: string) => console.error(line);
  const { samples, failures } = await collectSamples(labels, {
    folder,
    concurrency,
    retryUnreachable,
    measure,
    progress,
  }).finally(async () => (await downloader)?.close());
  if (failures.length === 0) return samples;
  const reasons = failures.slice(0, SHOWN_FAILURES).map(({ domain, error }) => `\n  ${domain}: ${messageOf(error)}`);
  throw new StartupError(
    `Measured ${samples.length} of ${plural(labels.length, 'domain')}. Run the command again to go on.${reasons.join('')}`,
  );
}
