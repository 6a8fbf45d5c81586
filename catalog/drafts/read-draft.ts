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
} from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import { packageRulesSchema } from '../../core/package-rules.ts';
import { PLATFORMS, PRIORITIES, SCHEDULE_PERIODS } from '../../core/vocabulary.ts';
import { forEachInTurns } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { allOf, sql } from '../../infra/postgres/sql.ts';
import { identityOf } from '../fields.ts';
import { requirePackage } from '../packages/read-packages.ts';
import { findDraft, getVersion, settingsOf } from '../packages/versions.ts';
import { scanSources, staysAfterPublish, type ScannedSource } from './scan-sources.ts';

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
  const scanned = await scanSources(db, packageId);
  const sources = { added: 0, edited: 0, replaced: 0, removed: 0 };
  for (const { change } of scanned) if (change) sources[change]++;
  return {
    draft_revision: draft.draft_revision,
    from_version_number: live?.version_number ?? null,
    to_version_number: draft.version_number,
    settings: diffSettings(live, draft),
    sources,
    failures: await checkDraft(draft, scanned),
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

type SourceFault = keyof typeof SOURCE_REASONS;

const isNoneOf = (allowed: readonly unknown[], value: unknown): boolean => value !== null && !allowed.includes(value);

/**
 * Checks the settings and the sources as they would be after publishing. It repeats the API's own checks, because a
 * restored version or a direct write has not been through them.
 */
async function checkDraft(draft: PackageVersion, sources: ScannedSource[]): Promise<PublishFailure[]> {
  const next = sources.filter(staysAfterPublish);
  const holders = new Map<string, ScannedSource>();
  const duplicates = new Set<ScannedSource>();
  await forEachInTurns(next, (source) => {
    const identity = `${source.source_type} ${identityOf(source)}`;
    const holder = holders.get(identity);
    if (holder) duplicates.add(holder).add(source);
    else holders.set(identity, source);
  });
  const faulty: [SourceFault, ScannedSource[]][] = [
    ['DUPLICATE_SOURCE', [...duplicates]],
    ['INVALID_PLATFORM', next.filter((source) => isNoneOf(PLATFORMS, source.platform))],
    ['INVALID_PRIORITY', next.filter((source) => isNoneOf(PRIORITIES, source.priority))],
    ['INVALID_SCHEDULE_PERIOD', next.filter((source) => isNoneOf(SCHEDULE_PERIODS, source.schedule_period))],
    ['SOURCE_WITHOUT_PACKAGE', next.filter((source) => source.status === null)],
  ];
  const failed = faulty.filter(([, found]) => found.length > 0);
  if (next.length === 0) failed.push(['PACKAGE_HAS_NO_SOURCES', []]);
  const failures = failed.map(([code, found]) => {
    const ids = found.map((source) => source.source_id).sort();
    return {
      code,
      source_count: ids.length,
      source_ids: ids.slice(0, MAX_NAMED_SOURCES),
      reason: SOURCE_REASONS[code],
    };
  });
  return [...checkSettings(draft), ...failures];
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
export async function refuseUnlessPublishable(draft: PackageVersion, sources: ScannedSource[]): Promise<void> {
  const failures = await checkDraft(draft, sources);
  const [first] = failures;
  if (first) throw new AppError('conflict', first.code, failures.map(({ reason }) => reason).join(' '), failures);
}
