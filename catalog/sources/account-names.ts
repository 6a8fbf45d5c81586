import { MAX_SOURCE_CHARACTERS } from '../../core/contracts/source-drafts.ts';
import type { ReportHead } from '../../core/report/run-report.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const FOLLOW_ACCOUNT_NAMES = statement('postgres', 'catalog/follow-account-names');

/** On one line, and no longer than an operator could enter it. */
function tidy(name: string): string {
  const line = name.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const { name: most } = MAX_SOURCE_CHARACTERS;
  return [...line.slice(0, 2 * most)].slice(0, most).join('').trimEnd();
}

/** Shows accounts under the names in their newest reports. It touches no draft and no version, and locks no package. */
export async function followAccountNames(tx: Transaction, reports: ReportHead[]): Promise<void> {
  const names = reports.flatMap(
    ({ source_type, status, account_name, source_id, package_id, run_id, revision, started_at }) => {
      const name = source_type === 'account' && status !== 'voided' && tidy(account_name ?? '');
      return name ? [{ source_id, package_id, name, run_id, revision, started_at: new Date(started_at) }] : [];
    },
  );
  if (names.length > 0) await tx.query(FOLLOW_ACCOUNT_NAMES, [JSON.stringify(names)]);
}
