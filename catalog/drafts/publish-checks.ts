import { findRuleProblems } from '../../core/business-rules/problems.ts';
import type { PackageVersion, PublishFailure } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import { packageRulesSchema } from '../../core/package-rules.ts';
import { PLATFORMS, PRIORITIES, SCHEDULE_PERIODS } from '../../core/vocabulary.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { statement } from '../../infra/sql-files.ts';

const CHECK_SOURCES = statement('postgres', 'catalog/check-draft-sources');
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

/** Also checks what the API refuses on the way in, since a restored version or a direct write does not pass there. */
export async function checkDraft(db: Queryable, draft: PackageVersion): Promise<PublishFailure[]> {
  const parameters = [draft.package_id, PLATFORMS, PRIORITIES, SCHEDULE_PERIODS, MAX_NAMED_SOURCES];
  const failed = await db.query<FailedSources>(CHECK_SOURCES, parameters);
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
