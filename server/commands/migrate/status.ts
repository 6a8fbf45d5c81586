import type { MigrationStatus } from '../../../core/contracts/legacy.ts';
import { plural } from '../../../core/plural.ts';
import { connect, type RemoteFlags } from '../remote.ts';

export const showStatus = async (flags: RemoteFlags): Promise<void> =>
  print(await connect(flags).json('GET', '/migration'));

export const switchRequirement = async (flags: RemoteFlags, package_required: boolean): Promise<void> =>
  print(await connect(flags).json('PATCH', '/migration', { package_required }));

function print(status: MigrationStatus): void {
  // Rounded down, so that 100% means that nothing is left.
  const percent = Math.floor(status.completion_rate * 10_000) / 100;
  console.log(
    `Completion: ${percent}% (${status.placed_report_count} placed, ${status.unassigned_report_count} unassigned, ` +
      `${status.dismissed_report_count} dismissed).`,
  );
  if (status.unread_report_count > 0) console.log(`Still in the log: ${plural(status.unread_report_count, 'report')}.`);
  console.log(`Migrated: ${plural(status.direction_count, 'direction')}, ${plural(status.source_count, 'source')}.`);
  console.log(
    `New reports without a package are ${status.package_required ? 'refused' : 'kept in the unassigned queue'}.`,
  );
}
