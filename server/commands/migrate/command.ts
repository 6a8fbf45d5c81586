import { Command } from 'commander';
import { usesServer, type RemoteFlags } from '../remote.ts';
import { StartupError } from '../../../infra/process/startup-error.ts';

type Flags = RemoteFlags & {
  dryRun?: boolean;
  encoding?: string;
  status?: boolean;
  requirePackage?: boolean;
  allowNoPackage?: boolean;
};

export const migrateCommand = (): Command =>
  usesServer(new Command('migrate'))
    .description('turn legacy directions, their Queries, accounts and history into draft packages')
    .argument('[folder]', 'holds the files that docs/migrating.md describes')
    .option('--dry-run', 'check the files and show what would be made, and make nothing')
    .option('--encoding <name>', 'of the lists that are text, such as gb18030; without it, it is guessed')
    .option('--status', 'show the completion rate')
    .option('--require-package', 'refuse new reports without a package; only at 100%')
    .option('--allow-no-package', 'accept them again, into the unassigned queue')
    .action(async (folder: string | undefined, flags: Flags) => {
      if ([folder, flags.status, flags.requirePackage, flags.allowNoPackage].filter(Boolean).length !== 1) {
        throw new StartupError('Give one of a folder, --status, --require-package and --allow-no-package.');
      }
      if (folder) return (await import('./migrate-folder.ts')).migrateFolder(folder, flags);
      if (flags.dryRun) throw new StartupError('--dry-run goes with a folder.');
      const { showStatus, switchRequirement } = await import('./status.ts');
      return flags.status ? showStatus(flags) : switchRequirement(flags, Boolean(flags.requirePackage));
    });
