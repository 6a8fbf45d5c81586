import { z } from 'zod';
import { idText } from '../../core/contracts/common.ts';
import type { Scope } from '../../warehouse/read/drill/scope.ts';
import { SOURCE_KINDS } from './source-kinds.ts';

/** Something that has runs, videos and a filter breakdown under its path. */
interface DrillScope {
  path: string;
  one: string;
  params: z.ZodObject<Record<string, typeof idText>>;
  scopeOf: (params: Record<string, string>) => Scope;
}

const drillScope = (collection: string, name: string, one: string, toScope: (id: string) => Scope): DrillScope => ({
  path: `/${collection}/:${name}`,
  one,
  params: z.object({ [name]: idText }),
  scopeOf: (params) => toScope(params[name] ?? ''),
});

export const SCOPES_WITH_RUNS = [
  drillScope('strategy-packages', 'package_id', 'a package', (package_id) => ({ package_id })),
  ...SOURCE_KINDS.map(({ collection, source_type, one }) =>
    drillScope(collection, `${source_type}_id`, one, (source_id) => ({ source_type, source_id })),
  ),
];

export const RUN_SCOPE = drillScope('task-runs', 'run_id', 'a run', (run_id) => ({ run_id }));
