import { z } from 'zod';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { RuleSet, RuleSetVersion } from '../../core/contracts/rule-sets.ts';
import { idText } from '../../core/contracts/common.ts';
import { AppError } from '../../core/errors.ts';
import type { Queryable, Transaction } from '../../infra/postgres/database.ts';
import { allOf, sql, type Sql } from '../../infra/postgres/sql.ts';
import { refuseIfDraftChanged } from '../packages/read-packages.ts';

/** The packages whose published version or draft uses the set. */
export const selectMembers = (ruleSetId: Sql): Sql => sql`
  SELECT DISTINCT p.package_id
  FROM package_version used JOIN strategy_package p USING (package_id)
  WHERE used.rule_set IS NOT NULL AND used.rule_set ->> 'rule_set_id' = ${ruleSetId} COLLATE "default"
    AND p.deleted_at IS NULL AND (used.version_id = p.version_id OR used.published_at IS NULL)
`;

const SELECT = sql`
  SELECT s.rule_set_id, s.name, s.description, s.version_number, v.business_rules, s.draft_rules, s.added_package_ids,
    s.removed_package_ids, s.draft_revision, s.created_at, s.updated_at,
    s.draft_rules IS NOT NULL OR s.added_package_ids <> '{}' OR s.removed_package_ids <> '{}' AS has_draft,
    (SELECT count(*) FROM (${selectMembers(sql`s.rule_set_id`)}) members) AS package_count
  FROM rule_set s JOIN rule_set_version v USING (rule_set_id, version_number)
  WHERE s.deleted_at IS NULL
`;

export async function findRuleSet(db: Queryable, ruleSetId: string): Promise<RuleSet | undefined> {
  return (await db.query<RuleSet>(sql`${SELECT} AND s.rule_set_id = ${ruleSetId}`))[0];
}

export async function getRuleSet(db: Queryable, ruleSetId: string): Promise<RuleSet> {
  const set = await findRuleSet(db, ruleSetId);
  if (!set) throw new AppError('not_found', 'RULE_SET_NOT_FOUND', `There is no rule set ${ruleSetId}.`);
  return set;
}

/** The first step of every change to a set. A caller that names no revision takes the draft as it is. */
export async function lockRuleSet(tx: Transaction, ruleSetId: string, draftRevision?: number): Promise<RuleSet> {
  await tx.query(sql`SELECT FROM rule_set WHERE rule_set_id = ${ruleSetId} FOR NO KEY UPDATE`);
  const set = await getRuleSet(tx, ruleSetId);
  refuseIfDraftChanged(set, draftRevision);
  return set;
}

/** For a package that is about to use the set: a publish or a deletion at this moment would miss that package. */
export async function holdRuleSet(tx: Transaction, ruleSetId: string): Promise<void> {
  await tx.query(sql`SELECT FROM rule_set WHERE rule_set_id = ${ruleSetId} FOR SHARE`);
}

/** Newest first. */
export async function listRuleSets(db: Queryable, { page_size, page_token }: PageRequest): Promise<Page<RuleSet>> {
  const after = readPageToken(page_token, idText);
  const filter = allOf(after && sql`s.rule_set_id < ${after}`);
  const rows = await db.query<RuleSet>(sql`${SELECT} AND ${filter} ORDER BY s.rule_set_id DESC LIMIT ${page_size + 1}`);
  return toPage(rows, page_size, (set) => set.rule_set_id);
}

const selectVersions = (ruleSetId: string): Sql => sql`SELECT * FROM rule_set_version WHERE rule_set_id = ${ruleSetId}`;

/** A deleted set's versions stay, since those of packages name them. */
export async function getRuleSetVersion(
  db: Queryable,
  { rule_set_id, version_number }: Pick<RuleSetVersion, 'rule_set_id' | 'version_number'>,
): Promise<RuleSetVersion> {
  const [version] = await db.query<RuleSetVersion>(
    sql`${selectVersions(rule_set_id)} AND version_number = ${version_number}`,
  );
  if (version) return version;
  throw new AppError('not_found', 'VERSION_NOT_FOUND', `The rule set has no version ${version_number}.`);
}

export async function listRuleSetVersions(
  db: Queryable,
  ruleSetId: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<RuleSetVersion>> {
  await getRuleSet(db, ruleSetId);
  const after = readPageToken(page_token, z.int32());
  const filter = allOf(after !== null && sql`version_number < ${after}`);
  const rows = await db.query<RuleSetVersion>(
    sql`${selectVersions(ruleSetId)} AND ${filter} ORDER BY version_number DESC LIMIT ${page_size + 1}`,
  );
  return toPage(rows, page_size, (version) => version.version_number);
}
