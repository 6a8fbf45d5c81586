// Publishes other rules for many packages, past their drafts. Sources and other settings stay as they are.
import { isDeepStrictEqual } from 'node:util';
import { BUSINESS_RULE_IDS } from '../../core/business-rules/vocabulary.ts';
import type { PackageVersion } from '../../core/contracts/versions.ts';
import { newId } from '../../core/ids.ts';
import type { Actor } from '../../core/roles.ts';
import type { Transaction } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { recordAudit, type AuditEntry } from '../../people/audit.ts';
import type { Ruled } from '../rule-sets/package-rules.ts';
import type { SourceCounts } from '../sources/read-sources.ts';

/** A package's version in force and its draft, and the new rules of those that change. */
export interface RuleUpdate {
  package_id: string;
  live: PackageVersion | undefined;
  draft: PackageVersion | undefined;
  nextLive: Ruled | undefined;
  nextDraft: Ruled | undefined;
}

/** With the numbers of sources in the version that it publishes, if any. */
export type CountedUpdate = RuleUpdate & { counts?: SourceCounts };

/** Numbers a version after the previous one. It takes a new rule version only if its rules differ, as in `saveDraft`. */
function following(previous: PackageVersion | undefined, version: PackageVersion): PackageVersion {
  const version_number = (previous?.version_number ?? 0) + 1;
  const isSame = previous && isDeepStrictEqual(previous.rules, version.rules);
  return { ...version, version_number, rule_version: isSame ? previous.rule_version : String(version_number) };
}

/** The version that the update publishes, if any, still under the id of the one in force. */
export const nextLiveVersionOf = ({ live, nextLive }: RuleUpdate): PackageVersion | undefined =>
  live && nextLive && following(live, { ...live, ...nextLive });

const given = (versions: (PackageVersion | undefined)[]) => sql`
  jsonb_to_recordset(${JSON.stringify(versions.filter(Boolean))}::text::jsonb)
    AS given (package_id text, version_id text, version_number int, rules jsonb, rule_set jsonb, rule_version text,
      query_count int, account_count int)
`;

/** The caller holds the packages' locks, and records the sources that the new versions have lost. */
export async function publishRules(
  { tx, actor, now }: { tx: Transaction; actor: Actor; now: Date },
  updates: CountedUpdate[],
): Promise<void> {
  const changes = updates.map((update) => {
    const { live, draft, nextDraft } = update;
    const next = nextLiveVersionOf(update);
    const published = next && { ...next, ...update.counts, version_id: newId('ver') };
    return { ...update, published, moved: draft && following(published ?? live, { ...draft, ...nextDraft }) };
  });
  // A draft first gives up its number. It keeps its id, by which its new sources refer to it.
  await tx.query(sql`
    UPDATE package_version draft
    SET version_number = given.version_number, rules = given.rules, rule_set = given.rule_set,
      rule_version = given.rule_version
    FROM ${given(changes.map(({ moved }) => moved))}
    WHERE draft.version_id = given.version_id
  `);
  await tx.query(sql`
    WITH published AS (
      INSERT INTO package_version (version_id, package_id, version_number, rules, rule_set, rule_version, name, owner,
        owner_user_id, description, enabled_platforms, query_count, account_count, created_at, published_at, published_by)
      SELECT given.version_id, p.package_id, given.version_number, given.rules, given.rule_set, given.rule_version,
        live.name, live.owner, live.owner_user_id, live.description, live.enabled_platforms, given.query_count,
        given.account_count, ${now}, ${now}, ${actor.name}
      FROM ${given(changes.map(({ published }) => published))}
      JOIN strategy_package p ON p.package_id = given.package_id
      JOIN package_version live ON live.version_id = p.version_id
      RETURNING package_id, version_id
    )
    UPDATE strategy_package p
    SET version_id = coalesce((SELECT version_id FROM published WHERE package_id = p.package_id), p.version_id),
      updated_at = ${now}, draft_revision = draft_revision + 1
    WHERE p.package_id = ANY (${updates.map(({ package_id }) => package_id)}::text[])
  `);
  const entries: AuditEntry[] = [];
  for (const { package_id, live, published, draft, moved, nextDraft } of changes) {
    if (live && published) entries.push({ action: 'package.publish', package_id, ...differenceOf(live, published) });
    if (draft && moved && nextDraft)
      entries.push({ action: 'package.edit', package_id, ...differenceOf(draft, moved) });
  }
  await recordAudit(tx, { actor: actor.name, at: now, package_id: null }, entries);
}

/** Only the rules that change, since one publish writes this for hundreds of packages. */
function differenceOf(before: PackageVersion, after: PackageVersion) {
  const changed = BUSINESS_RULE_IDS.filter(
    (id) => !isDeepStrictEqual(before.rules.business_rules[id], after.rules.business_rules[id]),
  );
  const partOf = ({ version_id, version_number, rule_version, rules, rule_set }: PackageVersion) => ({
    version_id,
    version_number,
    rule_version,
    rule_set: rule_set && { ...rule_set, own_rules: undefined },
    rules: { business_rules: Object.fromEntries(changed.map((id) => [id, rules.business_rules[id]])) },
  });
  return { before_value: partOf(before), after_value: partOf(after) };
}
