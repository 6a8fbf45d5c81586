import { Command } from 'commander';
import type { BackupFlags } from './backup.ts';
import type { RestoreFlags } from './restore.ts';

const DATA_DIR = 'folder for embedded state (CRAWLBOOK_DATA_DIR, default ./data)';

export const backupCommand = (): Command =>
  new Command('backup')
    .description('write all data into one file, whether or not the server is running')
    .argument('<file>', 'the backup to write')
    .option('--data-dir <folder>', DATA_DIR)
    .option('--url <url>', 'go through this running server, instead of opening the stores')
    .option('--overwrite', 'replace the file, once the new one is complete')
    .option('--without-sampler', "leave out the sampler's data")
    .addHelpText(
      'after',
      '\nIt finds the stores as serve does. A data folder that is in use is read through its server (CRAWLBOOK_URL,' +
        '\ndefault http://127.0.0.1:PORT), with an admin token in CRAWLBOOK_TOKEN. See docs/backup.md.',
    )
    .action(async (file: string, flags: BackupFlags) => (await import('./backup.ts')).backup(file, flags));

export const restoreCommand = (): Command =>
  new Command('restore')
    .description('load a backup into an empty data folder or empty servers')
    .argument('<file>', 'the backup to read')
    .option('--data-dir <folder>', DATA_DIR)
    .option('--check', 'only read the backup through and say what it holds')
    .option('--without-sampler', "leave out the sampler's data")
    .addHelpText('after', '\nIt finds the stores as serve does. See docs/backup.md.')
    .action(async (file: string, flags: RestoreFlags) => (await import('./restore.ts')).restore(file, flags));
