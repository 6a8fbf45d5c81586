import { fileURLToPath } from 'node:url';
import { Command, Help } from 'commander';
import { StartupError } from '../../infra/lifecycle.ts';
import { manifest, PACKAGE_ROOT } from '../../infra/package-files.ts';
import { samplerCommand } from '../../sampler/commands/command.ts';
import { downloaderCommand } from '../../sampler/downloader/command.ts';
import type { Flags } from '../wiring/config.ts';
import type { LoadFlags } from './backfill.ts';
import type { BackupFlags, RestoreFlags } from './backup.ts';
import { libraryCommand } from './library.ts';
import { usesServer, type RemoteFlags } from './remote.ts';
import { serve, work } from './serve.ts';
import type { SqlFlags } from './sql.ts';

const MANUAL = fileURLToPath(new URL('docs/', PACKAGE_ROOT));

/** Lists subcommands too, and says where the pages that the help names are, which for an installed package is not here. */
function completeHelp(program: Command): Command {
  const plain = new Help();
  const groupOf = ({ parent }: Command) => (parent && parent !== program ? `${parent.name()} ` : '');
  return program
    .configureHelp({
      visibleCommands: (command) => plain.visibleCommands(command).flatMap((child) => [child, ...child.commands]),
      subcommandTerm: (command) => groupOf(command) + plain.subcommandTerm(command),
    })
    .addHelpText('afterAll', `\nThe manual is in ${MANUAL}`);
}

const MEDIA = 'a folder, s3://bucket/prefix or none (CRAWLBOOK_MEDIA, default media in the data folder)';
const DATA_DIR = 'folder for embedded state (CRAWLBOOK_DATA_DIR, default ./data)';

const backupCommand = (): Command =>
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
        '\ndefault http://127.0.0.1:PORT), with an admin token in CRAWLBOOK_TOKEN. See docs/admins/backup.md.',
    )
    .action(async (file: string, flags: BackupFlags) => (await import('./backup.ts')).backup(file, flags));

const restoreCommand = (): Command =>
  new Command('restore')
    .description('load a backup into an empty data folder or empty servers')
    .argument('<file>', 'the backup to read')
    .option('--data-dir <folder>', DATA_DIR)
    .option('--check', 'only read the backup through and say what it holds')
    .option('--without-sampler', "leave out the sampler's data")
    .addHelpText('after', '\nIt finds the stores as serve does. See docs/admins/backup.md.')
    .action(async (file: string, flags: RestoreFlags) => (await import('./backup.ts')).restore(file, flags));

type BackfillFlags = LoadFlags & { list?: boolean; undo?: string; yes?: boolean };

const backfillCommand = (): Command =>
  usesServer(new Command('backfill'))
    .description('load past run reports from a file; list or undo such batches')
    .argument('[file]', 'NDJSON (also gzip or Zstandard), Arrow or Parquet, or a folder of such files')
    .option('--reason <text>', 'why; kept with the batch and with each sealed day that it changes')
    .option('--dry-run', 'show which days would change and by how much, and load nothing')
    .option('--skip-invalid <file>', 'write records that are not run reports to this file instead of stopping')
    .option('--list', 'list the batches')
    .option('--undo <batch>', "stop counting a batch's reports")
    .option('--yes', 'confirm --undo')
    .action(async (file: string | undefined, flags: BackfillFlags) => {
      if ([file, flags.list, flags.undo].filter(Boolean).length !== 1) {
        throw new StartupError('Give one of a file, --list and --undo BATCH.');
      }
      if (file) return (await import('./backfill.ts')).loadFile(file, flags);
      if (flags.dryRun) throw new StartupError('--dry-run goes with a file.');
      const { listBatches, undoBatch } = await import('./backfill.ts');
      return flags.undo ? undoBatch(flags.undo, flags) : listBatches(flags);
    });

type MigrateFlags = RemoteFlags & {
  dryRun?: boolean;
  encoding?: string;
  status?: boolean;
  requirePackage?: boolean;
  allowNoPackage?: boolean;
};

const migrateCommand = (): Command =>
  usesServer(new Command('migrate'))
    .description('turn legacy directions, their Queries, accounts and history into draft packages')
    .argument('[folder]', 'holds the files that docs/data-engineers/legacy-import.md describes')
    .option('--dry-run', 'check the files and show what would be made, and make nothing')
    .option('--encoding <name>', 'of the lists that are text, such as gb18030; without it, it is guessed')
    .option('--status', 'show the completion rate')
    .option('--require-package', 'refuse new reports without a package; only at 100%')
    .option('--allow-no-package', 'accept them again, into the unassigned queue')
    .action(async (folder: string | undefined, flags: MigrateFlags) => {
      if ([folder, flags.status, flags.requirePackage, flags.allowNoPackage].filter(Boolean).length !== 1) {
        throw new StartupError('Give one of a folder, --status, --require-package and --allow-no-package.');
      }
      if (folder) return (await import('./migrate.ts')).migrateFolder(folder, flags);
      if (flags.dryRun) throw new StartupError('--dry-run goes with a folder.');
      const { showStatus, switchRequirement } = await import('./migrate.ts');
      return flags.status ? showStatus(flags) : switchRequirement(flags, Boolean(flags.requirePackage));
    });

const program = new Command('crawlbook').description(manifest.description).version(manifest.version);

program
  .command('serve')
  .description('serve the API and the dashboard')
  .option('--host <address>', 'address to listen on (HOST, default 127.0.0.1)')
  .option('--port <number>', 'port to listen on (PORT, default 3000)')
  .option('--data-dir <folder>', DATA_DIR)
  .option('--media <place>', MEDIA)
  .option('--roles <names>', 'which of api, scheduler and ingest to run (CRAWLBOOK_ROLES, default all)')
  .option('--worker', 'also crawl, with a worker in this process (see docs/crawlers/worker.md)')
  .option('--demo', 'load sample packages with 30 days of history')
  .addHelpText('after', '\nThe other settings are environment variables: see docs/admins/configuration.md.')
  .action(serve);

program
  .command('worker')
  .description("crawl a server's due tasks with yt-dlp, and store the videos")
  .option('--url <url>', 'the running server (CRAWLBOOK_URL, default http://127.0.0.1:PORT)')
  .option('--media <place>', MEDIA)
  .option('--serves <kinds>', 'such as youtube:query,tiktok:account (CRAWLBOOK_WORKER_SERVES, default all it can list)')
  .option('--concurrency <runs>', 'for each platform, such as 2 or youtube=4 (CRAWLBOOK_WORKER_CONCURRENCY, default 2)')
  .option('--yt-dlp <path>', 'the program, or off (CRAWLBOOK_YT_DLP, default yt-dlp on PATH)')
  .option('--id <name>', 'its name in the dashboard (CRAWLBOOK_WORKER_ID, default after the host)')
  .option('--data-dir <folder>', 'folder for unsent reports and media (CRAWLBOOK_DATA_DIR, default ./data)')
  .option('--check', 'only test the set-up and say what to install; exits with 1 if runs would fail')
  .addHelpText(
    'after',
    '\nIt signs in with the worker token in CRAWLBOOK_TOKEN. Other settings: see docs/crawlers/worker.md.',
  )
  .action(work);

program
  .command('reset-admin')
  .description('give an admin a new password, or create one')
  .option('--username <name>', 'the user to make an admin (default: the oldest admin)')
  .option('--password-stdin', 'read the password from standard input instead of making one up')
  .option('--data-dir <folder>', DATA_DIR)
  .action(async (flags: Flags) => (await import('./reset-admin.ts')).resetAdmin(flags));

usesServer(program.command('verify'))
  .description('recompute the figures from the raw facts, and name any difference')
  .action(async (flags: RemoteFlags) => (await import('./maintenance.ts')).verify(flags));

usesServer(program.command('rebuild'))
  .description('remake every derived table from the stored reports; figures are incomplete meanwhile')
  .action(async (flags: RemoteFlags) => (await import('./maintenance.ts')).rebuild(flags));

program.addCommand(backupCommand());
program.addCommand(restoreCommand());
program.addCommand(backfillCommand());
program.addCommand(libraryCommand());
program.addCommand(migrateCommand());
program.addCommand(samplerCommand());
program.addCommand(downloaderCommand());

usesServer(program.command('sql [query]'))
  .description('run one read-only SELECT, given as an argument, in a file or on standard input')
  .option('--file <path>', 'read the query from this file')
  .option(
    '--param <name=value>',
    'the value of {name: Type} in the query; may be repeated',
    (one, all: string[] = []) => [...all, one],
  )
  .option(
    '--format <name>',
    'table, csv, json, xlsx, arrow, parquet or ndjson (default: by the ending of --output, or table)',
  )
  .option('--output <path>', 'write this file; parquet, arrow, csv and ndjson then have no limit of rows')
  .action(async (query: string | undefined, flags: SqlFlags) => (await import('./sql.ts')).runSql(query, flags));

try {
  await completeHelp(program).parseAsync();
} catch (error) {
  console.error(error instanceof StartupError ? `crawlbook: ${error.message}` : error);
  // A driver that failed to connect may still hold a retry timer.
  process.exit(1);
}
