// The pages' addresses take the parameters of GET /runs.
import type { RunState } from '$core/contracts/runs';
import { PLATFORMS, SOURCE_TYPES } from '$core/vocabulary';
import { getDayRange, getOption, getParam } from '$lib/url-state';

/** These always have a tab. The others get one while a run is in them. */
export const USUAL_STATES: RunState[] = ['running', 'succeeded', 'failed'];
export const STATES: RunState[] = ['running', 'filtered', 'succeeded', 'failed', 'cancelled', 'released', 'voided'];

/** The filters that runs and waiting tasks share. */
export const getWorkFilters = () => ({
  package_id: getParam('package_id'),
  source_id: getParam('source_id'),
  source_type: getOption('source_type', SOURCE_TYPES),
  platform: getOption('platform', PLATFORMS),
  is_sample: getOption('is_sample', ['true', 'false'] as const),
});

/** All but the status, by which the summary counts. */
export const getRunFilters = () => ({
  ...getWorkFilters(),
  ...getDayRange(),
  worker_id: getParam('worker_id'),
  error_code: getParam('error_code'),
  is_open: getOption('is_open', ['true'] as const),
});
