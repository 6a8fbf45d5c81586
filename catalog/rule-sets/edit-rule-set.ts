import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_BUSINESS_RULES, type BusinessRules } from '../../core/business-rules/settings.ts';
import type { NewRuleSet, RuleSet, RuleSetChanges } from '../../core/contracts/rule-sets.ts';
import { AppError } from '../../core/errors.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { recordAudit, type AuditEntry } from '../../people/audit.ts';
import { changedFields } from '../fields.ts';
import { foundPackage } from '../packages/read-packages.ts';
import type { CatalogContext } from '../schedules.ts';
import { changeBusinessRules } from './package-rules.ts';
import { getRuleSet, lockRuleSet, selectMembers } from './read-rule-sets.ts';

export interface RuleSetWrite {
  tx: Transaction;
  actor: Actor;
  now: Date;
}

const NO_DRAFT = { draft_rules: null, added_package_ids: [], removed_package_ids: [] };

/** The rules lie where a package's do, so that the audit log shows both alike. */
const auditedOf = (set: RuleSet) => ({
  rule_set_id: set.rule_set_id,
  name: set.name,
  description: set.description,
  version_number: set.version_number,
  rules: { business_rules: set.draft_rules ?? set.business_rules },
  package_count: set.package_count,
  added_package_ids: set.added_package_ids,
  removed_package_ids: set.removed_package_ids,
});

const audit = ({ tx, actor, now }: RuleSetWrite, entry: AuditEntry) =>
  recordAudit(tx, { actor: actor.name, at: now, package_id: null }, [entry]);

/** Its first version is published at once, since no package uses it yet. */
export function createRuleSet({ db, clock }: CatalogContext, actor: Actor, request: NewRuleSet): Promise<RuleSet> {
  const rules = changeBusinessRules(DEFAULT_BUSINESS_RULES, request.business_rules);
  return db.transaction(async (tx) => {
    const write = { tx, actor, now: clock.now() };
    const rule_set_id = newId('set');
    await refuseTakenName(tx, request.name, rule_set_id);
    await tx.query(sql`
      INSERT INTO rule_set (rule_set_id, name, description, version_number, created_at, updated_at)
      VALUES (${rule_set_id}, ${request.name}, ${request.description}, 1, ${write.now}, ${write.now})
    `);
    await addVersion(write, { rule_set_id, version_number: 1 }, rules);
    const set = await getRuleSet(tx, rule_set_id);
    await audit(write, { action: 'rule_set.create', after_value: auditedOf(set) });
    return set;
  });
}

/** The name and the description change at once. Rules and packages go into the draft. */
export function editRuleSet(
  { db, clock }: CatalogContext,
  actor: Actor,
  ruleSetId: string,
  { draft_revision, business_rules, add_package_ids = [], remove_package_ids = [], ...basics }: RuleSetChanges,
): Promise<RuleSet> {
  return db.transaction(async (tx) => {
    const before = await lockRuleSet(tx, ruleSetId, draft_revision);
    const rules = changeBusinessRules(before.draft_rules ?? before.business_rules, business_rules);
    const edits = changedFields(before, {
      ...basics,
      draft_rules: isDeepStrictEqual(rules, before.business_rules) ? null : rules,
      ...(await chooseMembers(tx, before, new Set(add_package_ids), new Set(remove_package_ids))),
    });
    if (Object.keys(edits).length === 0) return before;
    if (edits.name) await refuseTakenName(tx, edits.name, ruleSetId);
    return save({ tx, actor, now: clock.now() }, before, edits, { action: 'rule_set.edit' });
  });
}

/** Adding a package that the draft removes takes the removal back, and the other way round. */
async function chooseMembers(tx: Transaction, set: RuleSet, toAdd: Set<string>, toRemove: Set<string>) {
  const named = [...toAdd, ...toRemove];
  const packages = await tx.query<{ package_id: string; is_member: boolean; is_up_to_date: boolean }>(sql`
    SELECT p.package_id, p.package_id IN (${selectMembers(sql`${set.rule_set_id}::text`)}) AS is_member,
      NOT EXISTS (
        SELECT FROM package_version v
        WHERE v.package_id = p.package_id AND (v.version_id = p.version_id OR v.published_at IS NULL)
          AND NOT coalesce(v.rule_set @> ${JSON.stringify(set, ['rule_set_id', 'version_number'])}::text::jsonb, false)
      ) AS is_up_to_date
    FROM strategy_package p
    WHERE p.package_id = ANY (${named}::text[]) AND p.deleted_at IS NULL
  `);
  const byId = new Map(packages.map((pack) => [pack.package_id, pack]));
  const [added, removed] = [new Set(set.added_package_ids), new Set(set.removed_package_ids)];
  for (const id of toAdd) {
    removed.delete(id);
    if (!foundPackage([byId.get(id)], id)?.is_up_to_date) added.add(id);
  }
  for (const id of toRemove) {
    // It may have been deleted since the draft added it.
    if (added.delete(id) && !byId.has(id)) continue;
    if (foundPackage([byId.get(id)], id)?.is_member) removed.add(id);
  }
  return { added_package_ids: [...added].sort(), removed_package_ids: [...removed].sort() };
}

export function discardRuleSetDraft(
  { db, clock }: CatalogContext,
  actor: Actor,
  ruleSetId: string,
  draftRevision?: number,
): Promise<RuleSet> {
  return db.transaction(async (tx) => {
    const before = await lockRuleSet(tx, ruleSetId, draftRevision);
    if (!before.has_draft) {
      throw new AppError('conflict', 'NOTHING_TO_DISCARD', 'The rule set has no unpublished changes.');
    }
    return save({ tx, actor, now: clock.now() }, before, NO_DRAFT, { action: 'rule_set.discard_draft' });
  });
}

/** The set's own part of a publish. It gets a new version only if its rules change. */
export async function closeDraft(write: RuleSetWrite, set: RuleSet): Promise<RuleSet> {
  const version_number = nextVersionOf(set);
  if (set.draft_rules) await addVersion(write, { ...set, version_number }, set.draft_rules);
  const inForce = { ...set, draft_rules: null };
  return save(write, inForce, { ...NO_DRAFT, version_number }, { action: 'rule_set.publish' });
}

export const nextVersionOf = (set: RuleSet): number => set.version_number + (set.draft_rules ? 1 : 0);

export function deleteRuleSet({ db, clock }: CatalogContext, actor: Actor, ruleSetId: string): Promise<void> {
  return db.transaction(async (tx) => {
    const set = await lockRuleSet(tx, ruleSetId);
    const { package_count } = set;
    if (package_count > 0) {
      const message = `The rule set is in use, by ${package_count} of the packages. Remove them from it, and publish it.`;
      throw new AppError('conflict', 'RULE_SET_IN_USE', message, { package_count });
    }
    const now = clock.now();
    await tx.query(sql`UPDATE rule_set SET deleted_at = ${now}, updated_at = ${now} WHERE rule_set_id = ${ruleSetId}`);
    await audit({ tx, actor, now }, { action: 'rule_set.delete', before_value: auditedOf(set) });
  });
}

async function save(write: RuleSetWrite, before: RuleSet, edits: Partial<RuleSet>, entry: AuditEntry) {
  const set = { ...before, ...edits };
  await write.tx.query(sql`
    UPDATE rule_set
    SET name = ${set.name}, description = ${set.description}, version_number = ${set.version_number},
      draft_rules = ${set.draft_rules && JSON.stringify(set.draft_rules)}::text::jsonb,
      added_package_ids = ${set.added_package_ids}::text[], removed_package_ids = ${set.removed_package_ids}::text[],
      draft_revision = draft_revision + 1, updated_at = ${write.now}
    WHERE rule_set_id = ${set.rule_set_id}
  `);
  const after = await getRuleSet(write.tx, set.rule_set_id);
  await audit(write, { ...entry, before_value: auditedOf(before), after_value: auditedOf(after) });
  return after;
}

async function addVersion(
  { tx, actor, now }: RuleSetWrite,
  { rule_set_id, version_number }: Pick<RuleSet, 'rule_set_id' | 'version_number'>,
  rules: BusinessRules,
): Promise<void> {
  await tx.query(sql`
    INSERT INTO rule_set_version (rule_set_id, version_number, business_rules, published_at, published_by)
    VALUES (${rule_set_id}, ${version_number}, ${JSON.stringify(rules)}::text::jsonb, ${now}, ${actor.name})
  `);
}

async function refuseTakenName(tx: Transaction, name: string, ruleSetId: string): Promise<void> {
  // Of two requests for one name, the second must see the first.
  await tx.query(sql`SELECT pg_advisory_xact_lock(hashtextextended('rule set names', 0))`);
  const others = await tx.query(sql`
    SELECT 1 FROM rule_set WHERE lower(name) = lower(${name}) AND deleted_at IS NULL AND rule_set_id <> ${ruleSetId}
  `);
  if (others.length > 0) throw new AppError('conflict', 'RULE_SET_NAME_TAKEN', `A rule set is called ${name} already.`);
}
