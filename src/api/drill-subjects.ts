import type { z } from 'zod';
import { packageParams } from '../core/contracts/common.ts';
import { runParams } from '../core/contracts/runs.ts';
import { sourceParams } from '../core/contracts/sources.ts';
import type { Subject } from '../warehouse/drill/scope.ts';
import { SOURCE_KINDS } from './source-kinds.ts';

/** An address that drill-downs hang under. `subjectOf` takes what `params` has checked. */
interface DrillSubject {
  path: string;
  one: string;
  params: z.ZodObject;
  subjectOf: (params: unknown) => Subject;
}

export const PACKAGE_AND_SOURCES: DrillSubject[] = [
  {
    path: '/strategy-packages/:package_id',
    one: 'a package',
    params: packageParams,
    subjectOf: (params) => packageParams.parse(params),
  },
  ...SOURCE_KINDS.map(({ source_type, collection, one }) => ({
    path: `/${collection}/:source_id`,
    one,
    params: sourceParams,
    subjectOf: (params: unknown) => ({ source_type, ...sourceParams.parse(params) }),
  })),
];

export const RUN: DrillSubject = {
  path: '/task-runs/:run_id',
  one: 'a run',
  params: runParams,
  subjectOf: (params) => runParams.parse(params),
};
