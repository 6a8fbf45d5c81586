import { Command } from 'commander';
import { manifest } from '../storage/package-files.ts';
import type { Flags } from './config.ts';
import { usesServer, type RemoteFlags } from './remote.ts';
import { serve } from './serve.ts';
import { StartupError } from './startup-error.ts';

const program = new Command('crawlbook').description(manifest.description).version(manifest.version);

program
  .command('serve')
  .description('serve the API and the dashboard')
  .option('--host <address>', 'address to listen on (HOST, default 127.0.0.1)')
  .option('--port <number>', 'port to listen on (PORT, default 3000)')
  .option('--data-dir <folder>', 'folder for embedded state (CRAWLBOOK_DATA_DIR, default ./data)')
  .addHelpText('after', '\nThe other settings are environment variables: see docs/configuration.md.')
  .action(serve);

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

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof StartupError ? `crawlbook: ${error.message}` : error);
  // A driver that failed to connect may still hold a retry timer.
  process.exit(1);
}
