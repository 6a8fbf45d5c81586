import { Command } from 'commander';
import { usesServer } from '../remote.ts';
import { StartupError } from '../../../infra/process/startup-error.ts';
import type { LoadFlags } from './load-file.ts';

type Flags = LoadFlags & { list?: boolean; undo?: string; yes?: boolean };

export const backfillCommand = (): Command =>
  usesServer(new Command('backfill'))
    .description('load past run reports from a file; list or undo such batches')
    .argument('[file]', 'NDJSON (also gzip or Zstandard), Arrow or Parquet, or a folder of such files')
    .option('--reason <text>', 'why; kept with the batch and with each sealed day that it changes')
    .option('--dry-run', 'show which days would change and by how much, and load nothing')
    .option('--skip-invalid <file>', 'write records that are not run reports to this file instead of stopping')
    .option('--list', 'list the batches')
    .option('--undo <batch>', "stop counting a batch's reports")
    .option('--yes', 'confirm --undo')
    .action(async (file: string | undefined, flags: Flags) => {
      if ([file, flags.list, flags.undo].filter(Boolean).length !== 1) {
        throw new StartupError('Give one of a file, --list and --undo BATCH.');
      }
      if (file) return (await import('./load-file.ts')).loadFile(file, flags);
      if (flags.dryRun) throw new StartupError('--dry-run goes with a file.');
      const { listBatches, undoBatch } = await import('./manage-batches.ts');
      return flags.undo ? undoBatch(flags.undo, flags) : listBatches(flags);
    });
