import { fileURLToPath } from 'node:url';
import { Help, type Command } from 'commander';
import { PACKAGE_ROOT } from '../../infra/files/package-files.ts';

const MANUAL = fileURLToPath(new URL('docs/', PACKAGE_ROOT));

/** Lists subcommands too, and says where the pages that the help names are, which for an installed package is not here. */
export function completeHelp(program: Command): Command {
  const plain = new Help();
  const groupOf = ({ parent }: Command) => (parent && parent !== program ? `${parent.name()} ` : '');
  return program
    .configureHelp({
      visibleCommands: (command) => plain.visibleCommands(command).flatMap((child) => [child, ...child.commands]),
      subcommandTerm: (command) => groupOf(command) + plain.subcommandTerm(command),
    })
    .addHelpText('afterAll', `\nThe manual is in ${MANUAL}`);
}
