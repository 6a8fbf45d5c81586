export const PLATFORMS = ['youtube', 'tiktok', 'instagram'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const SOURCE_TYPES = ['query', 'account'] as const;
export type SourceType = (typeof SOURCE_TYPES)[number];

export const PRIORITIES = ['high', 'normal', 'low'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** The recurring periods in days, fastest first. */
export const LADDER = [1, 3, 5, 7, 14, 30] as const;
export const ONE_OFF = 0;
export const SCHEDULE_PERIODS = [...LADDER, ONE_OFF] as const;
export type SchedulePeriod = (typeof SCHEDULE_PERIODS)[number];

export const PACKAGE_STATUSES = [
  'draft',
  'pending',
  'running',
  'needs_attention',
  'paused',
  'completed',
  'deleted',
] as const;
export type PackageStatus = (typeof PACKAGE_STATUSES)[number];

export const POLICY_STATUSES = ['draft', 'pending', 'active', 'paused', 'completed', 'deleted', 'error'] as const;
export type PolicyStatus = (typeof POLICY_STATUSES)[number];

/** The stages that a candidate goes through once it is saved, in order. */
export const STAGES = ['canonicalized', 'business_passed', 'downloaded', 'asset_written'] as const;
export type Stage = (typeof STAGES)[number];

export const RUN_STATUSES = ['filtered', 'succeeded', 'failed', 'voided'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** What can be done to many packages at once. */
export const PACKAGE_ACTIONS = ['publish', 'pause', 'resume'] as const;
export type PackageAction = (typeof PACKAGE_ACTIONS)[number];
export const MAX_PACKAGES_AT_ONCE = 1000;
