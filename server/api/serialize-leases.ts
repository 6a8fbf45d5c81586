import { leasedTaskSchema, type LeasedTask } from '../../core/contracts/tasks.ts';
import { packageRulesSchema, type PackageRules } from '../../core/package-rules.ts';

const taskWithoutRulesSchema = leasedTaskSchema.omit({ rules: true });

/** The answer to a lease call, by its schema. Rules are most of it, so those that tasks share are encoded once. */
export function serializeLeases({ items }: { items: LeasedTask[] }): string {
  const distinctRules = new Set<PackageRules>(items.map(({ rules }) => rules));
  const rulesJson = new Map(
    [...distinctRules].map((rules) => [rules, JSON.stringify(packageRulesSchema.encode(rules))]),
  );
  const tasks = items.map(
    (task) =>
      `${JSON.stringify(taskWithoutRulesSchema.parse(task)).slice(0, -1)},"rules":${rulesJson.get(task.rules)}}`,
  );
  return `{"items":[${tasks.join(',')}],"next_page_token":null}`;
}
