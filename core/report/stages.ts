// The numbers under which the warehouse stores stages. Stored rows and report ids hold them, so they never change.

/** `stage_order` and `rejected_stage_order`: a stage's position in the funnel. 0 in either means no stage. */
export const STAGE_ORDER = {
  candidate_saved: 1,
  canonicalized: 2,
  business_passed: 3,
  downloaded: 4,
  asset_written: 5,
} as const;

/** `stages_passed`, by the last stage that the candidate passed. Being saved has no step, and is not counted. */
export const STAGES_PASSED = {
  candidate_saved: 0,
  canonicalized: 1,
  business_passed: 2,
  downloaded: 3,
  asset_written: 4,
} as const;

export type StageName = keyof typeof STAGE_ORDER;

const NAMES = Object.keys(STAGE_ORDER) as StageName[];

export const stageAtOrder = (order: number): StageName =>
  NAMES.find((name) => STAGE_ORDER[name] === order) ?? 'candidate_saved';

export const lastStagePassed = (stagesPassed: number): StageName =>
  NAMES.find((name) => STAGES_PASSED[name] === stagesPassed) ?? 'candidate_saved';
