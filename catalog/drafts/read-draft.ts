import { isDeepStrictEqual } from 'node:util';
import { findRuleProblems } from '../../core/business-rules/problems.ts';
import { BUSINESS_RULE_IDS } from '../../core/business-rules/vocabulary.ts';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page } from '../../core/contracts/page-token.ts';
import type {
  Draft,
  DraftDiff,
  DraftSource,
  DraftSourcesQuery,
  PackageSettings,
  PackageVersion,
  PublishFailure,
  SourceChangeKind,
} from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import { packageRulesSchema } from '../../core/package-rules.ts';
import { PLATFORMS, PRIORITIES, SCHEDULE_PERIODS } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { requirePackage } from '../packages/read-packages.ts';
import { findDraft, getVersion, settingsOf } from '../packages/versions.ts';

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
  const counts = await db.query<{ change: SourceChangeKind; count: number }>(sql`
    SELECT draft_change(s) AS change, count(*) FROM source s
    WHERE package_id = ${packageId} AND draft_change(s) IS NOT NULL GROUP BY 1
  `);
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

export function diffSettings(live: PackageSettings | null, draft: PackageSettings): DraftDiff['settings'] {
  const before = new Map(live && fieldsOf(live));
  return fieldsOf(draft)
    .map(([field, after]) => ({ field, before: before.get(field) ?? null, after }))
    .filter((change) => !isDeepStrictEqual(change.before, change.after));
}

function fieldsOf(version: PackageSettings): [string, unknown][] {
  const { rules, rule_set, ...others } = settingsOf(version);
  const { business_rules, ...limits } = rules;
  return [
    ...Object.entries(others),
    ...Object.entries(limits).map(([rule, value]): [string, unknown] => [`rules.${rule}`, value]),
    // A package's own rules show in the whole ones.
    ['rule_set', rule_set && { name: rule_set.name, version_number: rule_set.version_number }],
    ...BUSINESS_RULE_IDS.map((id): [string, unknown] => [`rules.business_rules.${id}`, business_rules[id]]),
  ];
}

/** What the next publish does to sources. */
export async function listDraftSources(
  db: Queryable,
  packageId: string,
  { page_size, page_token, change, source_type }: DraftSourcesQuery,
): Promise<Page<DraftSource>> {
  await requirePackage(db, packageId);
  const after = readPageToken(page_token, idText);
  const filter = allOf(
    after && sql`source_id > ${after}`,
    change ? sql`change = ${change}` : sql`change IS NOT NULL`,
    source_type && sql`source_type = ${source_type}`,
  );
  const rows = await db.query<DraftSource>(sql`
    SELECT source_id, source_type, change, copied_from_source_id, replaces_source_id,
      CASE WHEN change <> 'added' THEN versioned_fields(s) END AS before,
      CASE WHEN change <> 'removed' THEN versioned_fields(s) || coalesce(draft_changes, '{}') END AS after
    FROM source s
    CROSS JOIN LATERAL (SELECT draft_change(s) AS change) pending
    WHERE package_id = ${packageId} AND ${filter}
    ORDER BY source_id
    LIMIT ${page_size + 1}
  `);
  return toPage(rows, page_size, (row) => row.source_id);
}

const MAX_NAMED_SOURCES = 100;

const SOURCE_REASONS = {
  PACKAGE_HAS_NO_SOURCES: 'Add a Query or an account before publishing.',
  DUPLICATE_SOURCE: 'Some sources would be the same after publishing. Edit or delete all but one of each.',
  SOURCE_WITHOUT_PACKAGE: 'Some sources have no schedule in this package.',
  INVALID_PLATFORM: `Some sources have a platform other than ${PLATFORMS.join(', ')}.`,
  INVALID_PRIORITY: `Some sources have a priority other than ${PRIORITIES.join(', ')}.`,
  INVALID_SCHEDULE_PERIOD: `Some sources have a period other than ${SCHEDULE_PERIODS.join(', ')}.`,
};

interface FailedSources {
  code: keyof typeof SOURCE_REASONS;
  source_count: number;
  source_ids: string[];
}

/**
 * Checks the settings and the sources as they would be after publishing. It repeats the API's own checks, because a
 * restored version or a direct write has not been through them.
 */
async function checkDraft(db: Queryable, draft: PackageVersion): Promise<PublishFailure[]> {
  const failed = await db.query<FailedSources>(sql`
    WITH next AS MATERIALIZED (
      SELECT s.source_id, s.source_type, coalesce(s.draft_changes ->> 'platform', s.platform) AS platform,
        coalesce(s.draft_source_key, s.source_key) AS source_key, p.package_id, p.priority, p.schedule_period
      FROM source s
      LEFT JOIN schedule_policy p USING (source_id)
      WHERE s.package_id = ${draft.package_id} AND s.deleted_at IS NULL AND NOT s.draft_removal
    ),
    failed (code, source_id) AS (
      SELECT 'SOURCE_WITHOUT_PACKAGE', source_id FROM next WHERE package_id IS DISTINCT FROM ${draft.package_id}
      UNION ALL
      SELECT 'INVALID_PLATFORM', source_id FROM next WHERE platform <> ALL (${PLATFORMS}::text[])
      UNION ALL
      SELECT 'INVALID_PRIORITY', source_id FROM next WHERE priority <> ALL (${PRIORITIES}::text[])
      UNION ALL
      SELECT 'INVALID_SCHEDULE_PERIOD', source_id FROM next WHERE schedule_period <> ALL (${SCHEDULE_PERIODS}::int[])
      UNION ALL
      SELECT 'DUPLICATE_SOURCE', unnest(array_agg(source_id)) FROM next
      GROUP BY source_type, platform, source_key HAVING count(*) > 1
    )
    SELECT code, count(*) AS source_count,
      (array_agg(source_id ORDER BY source_id))[1:${MAX_NAMED_SOURCES}::int] AS source_ids
    FROM failed
    GROUP BY code
    UNION ALL
    SELECT 'PACKAGE_HAS_NO_SOURCES', 0, '{}' WHERE NOT EXISTS (SELECT FROM next)
    ORDER BY code
  `);
  return [...checkSettings(draft), ...failed.map((check) => ({ ...check, reason: SOURCE_REASONS[check.code] }))];
}

function checkSettings(draft: PackageVersion): PublishFailure[] {
  const failures: PublishFailure[] = [];
  const fail = (code: string, field: string, reason: string) => failures.push({ code, field, reason });

  for (const field of ['name', 'owner', 'description'] as const) {
    if (draft[field].trim() === '') fail('REQUIRED', field, `The ${field} is required.`);
  }
  if (draft.rule_version === '') fail('RULE_VERSION_MISSING', 'rule_version', 'The rules have no version.');
  const { data: rules, error } = packageRulesSchema.safeParse(draft.rules);
  for (const { path, message } of error?.issues ?? []) {
    const field = ['rules', ...path].join('.');
    fail('INVALID_RULES', field, `${field}: ${message}.`);
  }
  for (const { field, reason } of rules ? findRuleProblems(rules.business_rules) : []) {
    fail('INVALID_RULES', field, `${field}: ${reason}`);
  }
  if (draft.rules.low_yield_threshold > draft.rules.high_yield_threshold) {
    fail('INVALID_RULES', 'rules.low_yield_threshold', 'The low-yield threshold is over the high-yield threshold.');
  }
  if (draft.enabled_platforms.length === 0) {
    fail('NO_PLATFORM_ENABLED', 'enabled_platforms', 'Enable a platform. To stop them all, pause the package.');
  }
  return failures;
}

/** The error's code is the first failure's, and its details list them all. */
export async function refuseUnlessPublishable(db: Queryable, draft: PackageVersion): Promise<void> {
  const failures = await checkDraft(db, draft);
  const [first] = failures;
  if (first) throw new AppError('conflict', first.code, failures.map(({ reason }) => reason).join(' '), failures);
}
