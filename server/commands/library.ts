import { extname } from 'node:path';
import { Command, Option } from 'commander';
import { LIBRARY_FORMATS, libraryExportQuery } from '../../core/contracts/library.ts';
import { attempt, StartupError } from '../../infra/lifecycle.ts';
import { downloadToFile, downloadToOutput } from './download.ts';
import { connect, usesServer } from './remote.ts';

type ExportFlags = Record<string, string | undefined>;

/** Each parameter of the route is a flag: `min_view_count` is `--min-view-count`. */
const selectionOptions = Object.entries(libraryExportQuery.omit({ format: true }).shape).map(
  ([name, { description }]) => [name, new Option(`--${name.replaceAll('_', '-')} <value>`, description)] as const,
);

export function libraryCommand(): Command {
  const command = usesServer(new Command('export'))
    .description('write all videos of the library, or those that match, as Parquet, NDJSON or CSV')
    .option('--output <path>', 'write this file, which appears only once it is whole (default: standard output)')
    .option('--format <name>', 'parquet, ndjson or csv (default: by the ending of --output, or ndjson)')
    .addHelpText('after', 'See docs/data-engineers/library.md.')
    .action(exportLibrary);
  for (const [, option] of selectionOptions) command.addOption(option.helpGroup('Which videos, in what order:'));
  return new Command('library').description('hand the library on').addCommand(command);
}

async function exportLibrary(flags: ExportFlags): Promise<void> {
  const { output } = flags;
  const ending = extname(output ?? '').toLowerCase();
  const format = flags.format ?? LIBRARY_FORMATS.find((name) => ending === `.${name}`) ?? 'ndjson';
  if (!output && process.stdout.isTTY) throw new StartupError('Give --output, or send the export into a pipe.');

  const query = new URLSearchParams({ format });
  for (const [name, option] of selectionOptions) {
    const value = flags[option.attributeName()];
    if (value !== undefined) query.set(name, value);
  }
  const server = connect(flags);
  const request = () => server.request('GET', `/library:export?${query}`);
  if (output) return downloadToFile(output, format, request);
  return attempt('export the library', async () => downloadToOutput(await request()));
}
