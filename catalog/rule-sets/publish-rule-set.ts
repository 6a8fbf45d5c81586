// What publishing a set does to each of its packages. The preview and the publish follow the same plan.
import { isDeepStrictEqual } from 'node:util';
import { replacedRules } from '../../core/business-rules/combine.ts';
import { BUSINESS_RULE_IDS } from '../../core/business-rules/vocabulary.ts';
import { groupBy } from '../../core/collections.ts';
import type { PublishedRuleSet, RuleSet, RuleSetPackage, RuleSetPackages } from '../../core/contracts/rule-sets.ts';
import type { PackageVersion } from '../../core/contracts/versions.ts';
import { AppError } from '../../core/errors.ts';
import type { Actor } from '../../core/roles.ts';
import { chunksOf } from '../../infra/batches.ts';
import type { Queryable } from '../../infra/postgres/database.ts';
import { sql } from '../../infra/postgres/sql.ts';
import { takeTurns } from '../../infra/turns.ts';
import { changePackages } from '../changes/change-packages.ts';
import { followSteps, inSteps, type Step } from '../changes/steps.ts';
import { scanSourcesInForce } from '../drafts/scan-sources.ts';
import { nextLiveVersionOf, publishRules, type CountedUpdate, type RuleUpdate } from '../packages/publish-rules.ts';
import { readOpenVersions } from '../packages/versions.ts';
import type { CatalogContext } from '../schedules.ts';
import { fingerprintOf } from '../sources/match-sources.ts';
import { closeDraft, nextVersionOf } from './edit-rule-set.ts';
import { UNFIT_REASON, unfitRulesOf, withoutRuleSet, withRuleSet, type Ruled } from './package-rules.ts';
import { getRuleSet, lockRuleSet, selectMembers } from './read-rule-sets.ts';

const PACKAGES_AT_ONCE = 50;

type Member = Pick<RuleSetPackage, 'package_id' | 'name' | 'status' | 'is_sample'> & { version_id: string | null };
type Planned = RuleUpdate & { summary: RuleSetPackage };

/** The packages that use the set, and those that its draft adds, by id. */
export const membersOf = (db: Queryable, set: RuleSet): Promise<Member[]> =>
  db.query(sql`
    SELECT package_id, name, status, is_sample, version_id FROM strategy_package
    WHERE deleted_at IS NULL
      AND (package_id IN (${selectMembers(sql`${set.rule_set_id}::text`)})
        OR package_id = ANY (${set.added_package_ids}::text[]))
    ORDER BY package_id
  `);

export async function planRuleSetPublish(db: Queryable, set: RuleSet, members: Member[]): Promise<Planned[]> {
  const giveWay = takeTurns();
  const plan: Planned[] = [];
  for (const some of chunksOf(members, PACKAGES_AT_ONCE)) {
    const versions = await readOpenVersions(db, some.map(idOf));
    const byPackage = groupBy(versions, idOf);
    for (const member of some) {
      await giveWay();
      plan.push(planPackage(set, member, byPackage.get(member.package_id) ?? []));
    }
  }
  return plan;
}

const idOf = ({ package_id }: { package_id: string }) => package_id;

function planPackage(set: RuleSet, member: Member, versions: (PackageVersion & { is_draft: boolean })[]): Planned {
  const { package_id, name, status, is_sample } = member;
  const shared = { ...set, version_number: nextVersionOf(set), business_rules: set.draft_rules ?? set.business_rules };
  const [isAdded, isRemoved] = [set.added_package_ids, set.removed_package_ids].map((ids) => ids.includes(package_id));
  const linkOf = (version: Ruled | undefined) =>
    version?.rule_set?.rule_set_id === set.rule_set_id ? version.rule_set : undefined;

  function nextOf(version: Ruled | undefined): Ruled | undefined {
    const link = linkOf(version);
    if (!version || (!link && !isAdded)) return undefined;
    if (isRemoved) return withoutRuleSet(version);
    const isDue = (isAdded || set.draft_rules) && link?.version_number !== shared.version_number;
    return isDue ? withRuleSet(version, shared) : undefined;
  }

  const [live, draft] = [false, true].map((isDraft) => versions.find(({ is_draft }) => is_draft === isDraft));
  const [nextLive, nextDraft] = [nextOf(live), nextOf(draft)];
  const changing = [nextLive, nextDraft].filter((next) => next !== undefined);
  const [before, after] = [live?.rules.business_rules, nextLive?.rules.business_rules];
  const own = (linkOf(nextLive ?? live) ?? linkOf(nextDraft ?? draft))?.own_rules;
  const isNew = isAdded && !linkOf(live ?? draft);
  const leavingOther = [nextLive && live, nextDraft && draft].find((version) => version?.rule_set && !linkOf(version));
  const summary: RuleSetPackage = {
    package_id,
    name,
    status,
    is_sample,
    has_draft: draft !== undefined,
    rule_set_version: linkOf(live)?.version_number ?? null,
    change: changing.length === 0 ? null : isRemoved ? 'removed' : isNew ? 'added' : 'updated',
    other_rule_set: leavingOther?.rule_set?.name ?? null,
    is_published: nextLive !== undefined,
    changed_rule_ids: BUSINESS_RULE_IDS.filter((id) => after && !isDeepStrictEqual(before?.[id], after[id])),
    replaced_rule_ids: own ? replacedRules(shared.business_rules, own) : [],
    unfit_rule_ids: [...new Set(changing.flatMap(unfitRulesOf))],
  };
  return { package_id, live, draft, nextLive, nextDraft, summary };
}

const fingerprintOfPublish = (set: RuleSet, members: Member[]) =>
  fingerprintOf([String(set.draft_revision), ...members.map((pack) => `${pack.package_id} ${pack.version_id}`)]);

export async function listRuleSetPackages(db: Queryable, ruleSetId: string): Promise<RuleSetPackages> {
  const set = await getRuleSet(db, ruleSetId);
  const members = await membersOf(db, set);
  return {
    draft_revision: set.draft_revision,
    fingerprint: fingerprintOfPublish(set, members),
    items: (await planRuleSetPublish(db, set, members)).map(({ summary }) => summary),
  };
}

/** The set and all its packages get their versions in one transaction. Nothing else of a package's draft is published. */
export async function publishRuleSet(
  context: CatalogContext,
  actor: Actor,
  ruleSetId: string,
  fingerprint?: string,
): Promise<PublishedRuleSet> {
  const set = await getRuleSet(context.db, ruleSetId);
  if (!set.has_draft) throw new AppError('conflict', 'NOTHING_TO_PUBLISH', 'The rule set has no unpublished changes.');
  const members = await membersOf(context.db, set);
  const planned = fingerprintOfPublish(set, members);
  refuseIfChanged(planned, fingerprint ?? planned);

  return changePackages(context, members.map(idOf), async (db, packs, now) => {
    const plan = (await planRuleSetPublish(db, set, members)).filter(({ summary }) => summary.change !== null);
    refuseIfAnyUnfit(plan.map(({ summary }) => summary));
    const paused = new Set(packs.filter(({ status }) => status === 'paused').map(idOf));
    const updates: (CountedUpdate & { steps: Step[] })[] = [];
    for (const update of plan)
      updates.push({ ...update, ...(await planSources(db, update, paused.has(update.package_id))) });
    const published_count = plan.filter(({ nextLive }) => nextLive).length;
    return {
      async begin(tx) {
        // Until now the set could be edited, and a package could join it.
        const locked = await lockRuleSet(tx, ruleSetId);
        refuseIfChanged(fingerprintOfPublish(locked, await membersOf(tx, locked)), planned);
        const write = { tx, actor, now };
        for (const some of chunksOf(updates, PACKAGES_AT_ONCE)) await publishRules(write, some);
        await closeDraft(write, locked);
      },
      steps: updates.flatMap(({ steps }) => steps),
      answer: async (db) => ({ ...(await getRuleSet(db, ruleSetId)), published_count }),
    };
  });
}

/** A new version lacks the sources that were deleted since the last, as after any publish. */
async function planSources(db: Queryable, update: RuleUpdate, isPaused: boolean) {
  const next = nextLiveVersionOf(update);
  if (!next) return { steps: [] };
  const { package_id, version_number, rule_version } = next;
  const { counts, presentIds, leftIds } = await scanSourcesInForce(db, package_id);
  // Each schedule notes its rule version. Leases take the rules from the package's version, and do not wait for this.
  const outdatedIds = rule_version === update.live?.rule_version ? [] : presentIds;
  const terms = { rule_version, platforms: isPaused ? [] : next.enabled_platforms };
  const steps = [
    ...inSteps(leftIds, (rows) => ({ kind: 'record_version', package_id, version_number, rows })),
    ...followSteps(package_id, terms, outdatedIds),
  ];
  return { counts, steps };
}

function refuseIfChanged(fingerprint: string, expected: string): void {
  if (fingerprint === expected) return;
  const message =
    'The rule set or one of its packages has just changed, so nothing was published. Read its effect again.';
  throw new AppError('conflict', 'RULE_SET_CHANGED', message);
}

function refuseIfAnyUnfit(packages: RuleSetPackage[]): void {
  const unfit = packages.filter(({ unfit_rule_ids }) => unfit_rule_ids.length > 0);
  const [first] = unfit;
  if (!first) return;
  const message = `${UNFIT_REASON} That fails for ${unfit.length} of the packages, such as ${first.name}. Nothing was published.`;
  const details = unfit.map(({ package_id, name, unfit_rule_ids }) => ({ package_id, name, rule_ids: unfit_rule_ids }));
  throw new AppError('conflict', 'COMBINED_RULES_TOO_LARGE', message, details);
}
