import { addSource } from '../../catalog/drafts/add-source.ts';
import { createPackage } from '../../catalog/packages/create-package.ts';
import { editPackage } from '../../catalog/packages/edit-package.ts';
import { publishPackage } from '../../catalog/packages/publish-package.ts';
import type { Actor } from '../../core/roles.ts';
import { openHistory } from '../../warehouse/write/open-history.ts';
import type { DemoContext } from './state.ts';
import type { SamplePackage } from './story/cast.ts';
import { SAMPLE_PACKAGES, SAMPLE_RULES } from './story/index.ts';

const OPERATOR: Actor = { name: 'sample-operator', role: 'operator', userId: null };
const OWNER = 'Sample team';
// A source keeps the time of day at which it was published, so publishing in waves spreads the runs over the day.
const WAVES = 3;

export interface OperatorAction {
  day: number;
  run(context: DemoContext): Promise<void>;
}

/** What an operator does to the sample packages in the course of their history, in order. */
export const operatorActions = (firstDay: number): OperatorAction[] =>
  SAMPLE_PACKAGES.flatMap((pack, index) => actionsOf(pack, firstDay, index)).sort((a, b) => a.day - b.day);

function actionsOf(
  { name, description, sports, laterEdit }: SamplePackage,
  firstDay: number,
  turn: number,
): OperatorAction[] {
  const sources = sports.flatMap(({ categories: [category_l1, category_l2, category_l3], sources }) =>
    sources.map((source) => ({ ...source, categories: { category_l1, category_l2, category_l3 } })),
  );
  let package_id = '';

  async function create(context: DemoContext): Promise<void> {
    ({ package_id } = await createPackage(context, OPERATOR, { name, description, owner: OWNER, is_sample: true }));
    await openHistory(context.db, [package_id]);
    await editPackage(context, OPERATOR, package_id, { rules: SAMPLE_RULES });
  }

  async function publishWave(context: DemoContext, wave: number): Promise<void> {
    for (const source of sources.filter((_, index) => (index + turn) % WAVES === wave)) {
      const { source_type, platform, target, label, period, priority = 'normal', categories } = source;
      const subject =
        source_type === 'query'
          ? { query_text: target, origin: 'direct' as const }
          : { account_url: target, account_name: label };
      const values = { ...subject, ...categories, platform, priority, schedule_period: period };
      await addSource(context, OPERATOR, { package_id, source_type }, values);
    }
    await publishPackage(context, OPERATOR, package_id);
  }

  const actions: OperatorAction[] = [{ day: firstDay, run: create }];
  for (let wave = 0; wave < WAVES; wave++) {
    actions.push({ day: firstDay + wave / WAVES, run: (context) => publishWave(context, wave) });
  }
  if (laterEdit) {
    actions.push({
      day: Math.max(laterEdit.day, firstDay + 1),
      async run(context) {
        await editPackage(context, OPERATOR, package_id, { rules: laterEdit.rules });
        await publishPackage(context, OPERATOR, package_id);
      },
    });
  }
  return actions;
}
