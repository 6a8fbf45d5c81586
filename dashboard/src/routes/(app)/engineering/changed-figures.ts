/** The figures of a day that a dry run and a revision show before and after. */
export const CHANGED_FIGURES = [
  'candidate_count',
  'canonical_count',
  'business_pass_count',
  'download_success_count',
  'asset_write_count',
  'ingested_count',
] as const;
