import { packagePath } from '$lib/paths';

export const BUDGET_VIEWS = ['suggestions', 'overlap', 'forecast', 'what-if'] as const;
export type BudgetView = (typeof BUDGET_VIEWS)[number];

export function budgetPath(packageId: string, view: BudgetView, params: Record<string, string> = {}): string {
  const search = new URLSearchParams(view === BUDGET_VIEWS[0] ? params : { view, ...params }).toString();
  return packagePath(packageId, 'budget') + (search && `?${search}`);
}
