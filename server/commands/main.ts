import { Command } from 'commander';
import { manifest } from '../../infra/files/package-files.ts';
import { backfillCommand } from './backfill/command.ts';
import { backupCommand, restoreCommand } from './backup/commands.ts';
import type { Flags } from '../wiring/config.ts';
import { downloaderCommand } from '../../sampler/downloader/command/command.ts';
import { completeHelp } from './help.ts';
import { migrateCommand } from './migrate/command.ts';
import { usesServer, type RemoteFlags } from './remote.ts';
import { samplerCommand } from '../../sampler/commands/command.ts';
import { serve } from './serve.ts';
import type { SqlFlags } from './sql.ts';
import { StartupError } from '../../infra/process/startup-error.ts';
import { work } from './worker/work.ts';

const program = new Command('crawlbook').description(manifest.description).version(manifest.version);

program
  .command('serve')
  .description('serve the API and the dashboard')
  .option('--host <address>', 'address to listen on (HOST, default 127.0.0.1)')
  .option('--port <number>', 'port to listen on (PORT, default 3000)')
  .option('--data-dir <folder>', 'folder for embedded state (CRAWLBOOK_DATA_DIR, default ./data)')
  .option('--roles <names>', 'which of api, scheduler and ingest to run (CRAWLBOOK_ROLES, default all)')
  .option('--worker', 'also crawl, with a worker in this process (see docs/worker.md)')
  .option('--demo', 'load sample packages with 30 days of history')
  .addHelpText('after', '\nThe other settings are environment variables: see docs/configuration.md.')
  .action(serve);

program
  .command('worker')
  .description("crawl a server's due tasks with yt-dlp, and store the videos")
  .option('--url <url>', 'the running server (CRAWLBOOK_URL, default http://127.0.0.1:PORT)')
  .option('--media <place>', 'a folder, s3://bucket/prefix or none (CRAWLBOOK_MEDIA, default media in the data folder)')
  .option('--serves <kinds>', 'such as youtube:query,tiktok:account (CRAWLBOOK_WORKER_SERVES, default all it can list)')
  .option('--concurrency <runs>', 'for each platform, such as 2 or youtube=4 (CRAWLBOOK_WORKER_CONCURRENCY, default 2)')
  .option('--yt-dlp <path>', 'the program, or off (CRAWLBOOK_YT_DLP, default yt-dlp on PATH)')
  .option('--id <name>', 'its name in the dashboard (CRAWLBOOK_WORKER_ID, default after the host)')
  .option('--data-dir <folder>', 'folder for unsent reports and media (CRAWLBOOK_DATA_DIR, default ./data)')
  .addHelpText('after', '\nIt signs in with the worker token in CRAWLBOOK_TOKEN. Other settings: see docs/worker.md.')
  .action(work);

program
  .command('reset-admin')
  .description('give an admin a new password, or create one')
  .option('--username <name>', 'the user to make an admin (default: the oldest admin)')
  .option('--password-stdin', 'read the password from standard input instead of making one up')
  .option('--data-dir <folder>', 'folder for embedded state (CRAWLBOOK_DATA_DIR, default ./data)')
  .action(async (flags: Flags) => (await import('./reset-admin.ts')).resetAdmin(flags));

usesServer(program.command('verify'))
  .description('recompute the figures from the raw facts, and name any difference')
  .action(async (flags: RemoteFlags) => (await import('./verify.ts')).verify(flags));

usesServer(program.command('rebuild'))
  .description('remake every derived table from the stored reports; figures are incomplete meanwhile')
  .action(async (flags: RemoteFlags) => (await import('./rebuild.ts')).rebuild(flags));

program.addCommand(backupCommand());
program.addCommand(restoreCommand());
program.addCommand(backfillCommand());
program.addCommand(migrateCommand());
program.addCommand(samplerCommand());
program.addCommand(downloaderCommand());

usesServer(program.command('sql [query]'))
  .description('run one read-only SELECT, given as an argument, in a file or on standard input')
  .option('--file <path>', 'read the query from this file')
  .option('--format <name>', 'table, csv, json, xlsx or arrow (default: by the ending of --output, or table)')
  .option('--output <path>', 'write the result to this file')
  .action(async (query: string | undefined, flags: SqlFlags) => (await import('./sql.ts')).runSql(query, flags));

try {
  await completeHelp(program).parseAsync();
} catch (error) {
  console.error(error instanceof StartupError ? `crawlbook: ${error.message}` : error);
  // A driver that failed to connect may still hold a retry timer.
  process.exit(1);
}
