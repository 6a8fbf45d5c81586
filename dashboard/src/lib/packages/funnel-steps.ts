/** The funnel's stages in order, each with what can be lost on the way to the next. */
export const FUNNEL_STEPS = [
  { stage: 'candidate_count', lost: ['not_canonical', 'unexplained'] },
  { stage: 'canonical_count', lost: ['rejected_by_rules'] },
  { stage: 'business_pass_count', lost: ['download_failed', 'download_pending'] },
  { stage: 'download_success_count', lost: ['write_failed'] },
  { stage: 'asset_write_count', lost: ['already_in_package'] },
  { stage: 'ingested_count', lost: [] },
] as const;
