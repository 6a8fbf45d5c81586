// What publishing a rule set would do to the intake of its packages, a few at a time, since each is a read of its videos.
import { membersOf, planRuleSetPublish } from '../../catalog/rule-sets/publish-rule-set.ts';
import { getRuleSet } from '../../catalog/rule-sets/read-rule-sets.ts';
import { idText } from '../../core/contracts/common.ts';
import { readPageToken, toPage, type Page, type PageRequest } from '../../core/contracts/page-token.ts';
import type { PackageIntakeChange } from '../../core/contracts/rule-sets.ts';
import { callers } from '../../infra/postgres/locks.ts';
import type { Stores } from '../../infra/stores.ts';
import type { ReadContext } from '../../warehouse/read/query.ts';
import { compareIntake } from './intake-change.ts';

/** Fewer than for one package, and still enough to put a share within about three points. */
const SAMPLE_SIZE = 1000;
/** After this many, the warehouse is taken to be down, and the rest of the page does not wait for it. */
const MOST_FAILURES = 2;

export async function foreseeRuleSetIntake(
  context: ReadContext & Pick<Stores, 'logger'>,
  ruleSetId: string,
  { page_size, page_token }: PageRequest,
): Promise<Page<PackageIntakeChange>> {
  const { db } = context;
  const set = await getRuleSet(db, ruleSetId);
  const after = readPageToken(page_token, idText) ?? '';
  const remaining = (await membersOf(db, set)).filter(({ package_id }) => package_id > after);
  const page = toPage(remaining, page_size, ({ package_id }) => package_id);

  const items: PackageIntakeChange[] = [];
  for (const { package_id, live, nextLive, summary } of await planRuleSetPublish(db, set, page.items)) {
    callers.getStore()?.left.throwIfAborted();
    if (!live || !nextLive || summary.changed_rule_ids.length === 0 || summary.unfit_rule_ids.length > 0) {
      items.push({ package_id, warning: null, estimate: null });
    } else if (items.filter(({ warning }) => warning === 'NOT_CHECKED').length >= MOST_FAILURES) {
      items.push({ package_id, warning: 'NOT_CHECKED', estimate: null });
    } else {
      items.push({ package_id, ...(await compareIntake(context, live, nextLive.rules.business_rules, SAMPLE_SIZE)) });
    }
  }
  return { ...page, items };
}
