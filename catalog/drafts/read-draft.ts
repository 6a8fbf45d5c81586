import { isDeepStrictEqual } from 'node:util';
import { BUSINESS_RULE_IDS } from '../../core/business-rules/vocabulary.ts';
import { idText } from '../../core/contracts/common.ts';
import type {
  Draft,
  DraftDiff,
  DraftSource,
  DraftSourcesQuery,
  PackageSettings,
  SourceChangeKind,
} from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';
import { requirePackage } from '../packages/require-package.ts';
import { findDraft, getVersion, settingsOf } from '../packages/versions.ts';
import { checkDraft } from './publish-checks.ts';

const SELECT_DRAFT_SOURCES = statement('postgres', 'catalog/select-draft-sources');

/** The revision is read before the content, so that it is never newer than what the reader saw. */
export async function getDraft(db: Queryable, packageId: string): Promise<Draft> {
  const { draft_revision } = await requirePackage(db, packageId);
  const draft = await findDraft(db, packageId);
  if (!draft) throw new AppError('not_found', 'DRAFT_NOT_FOUND', 'The package has no unpublished changes.');
  return { ...draft, draft_revision };
}

export async function diffDraft(db: Queryable, packageId: string): Promise<DraftDiff> {
  const draft = await getDraft(db, packageId);
  const { version_id } = await requirePackage(db, packageId);
  const live = version_id === null ? null : await getVersion(db, version_id);
  const counts = await db.query<{ change: SourceChangeKind; count: number }>(
    'SELECT draft_change(s) AS change, count(*) FROM source s WHERE package_id = $1 AND draft_change(s) IS NOT NULL GROUP BY 1',
    [packageId],
  );
  const sources = { added: 0, edited: 0, replaced: 0, removed: 0 };
  for (const { change, count } of counts) sources[change] = count;
  return {
    draft_revision: draft.draft_revision,
    from_version_number: live?.version_number ?? null,
    to_version_number: draft.version_number,
    settings: diffSettings(live, draft),
    sources,
    failures: await checkDraft(db, draft),
  };
}

function diffSettings(live: PackageSettings | null, draft: PackageSettings): DraftDiff['settings'] {
  const before = new Map(live && fieldsOf(live));
  return fieldsOf(draft)
    .map(([field, after]) => ({ field, before: before.get(field) ?? null, after }))
    .filter((change) => !isDeepStrictEqual(change.before, change.after));
}

function fieldsOf(version: PackageSettings): [string, unknown][] {
  const { rules, ...others } = settingsOf(version);
  const { business_rules, ...limits } = rules;
  return [
    ...Object.entries(others),
    ...Object.entries(limits).map(([rule, value]): [string, unknown] => [`rules.${rule}`, value]),
    ...BUSINESS_RULE_IDS.map((id): [string, unknown] => [`rules.business_rules.${id}`, business_rules[id]]),
  ];
}

export async function listDraftSources(
  db: Queryable,
  packageId: string,
  { page_size, page_token, change, source_type }: DraftSourcesQuery,
): Promise<Page<DraftSource>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, idText) ?? '';
  const rows = await db.query<DraftSource>(SELECT_DRAFT_SOURCES, [
    packageId,
    after,
    page_size + 1,
    change ?? null,
    source_type ?? null,
  ]);
  return toPage(rows, page_size, (row) => row.source_id);
}
