import { SOURCE_STATES, type SourceFilter } from '$core/contracts/sources';
import { PLATFORMS, PRIORITIES, SCHEDULE_PERIODS } from '$core/vocabulary';
import { getOption, getParam } from '$lib/url-state';
import { getYieldFilter } from './list-view';

export const LISTED_STATUSES = ['active', 'pending', 'paused', 'error', 'completed', 'draft'] as const;

export const getSourceFilter = () =>
  ({
    keyword: getParam('keyword'),
    platform: getOption('platform', PLATFORMS),
    status: getOption('status', LISTED_STATUSES),
    state: getOption('state', SOURCE_STATES),
    priority: getOption('priority', PRIORITIES),
    schedule_period: getOption('schedule_period', SCHEDULE_PERIODS),
    category_l1: getParam('category_l1'),
    ...getYieldFilter(),
  }) satisfies SourceFilter;

export const isNarrowed = (filter: object): boolean => Object.values(filter).some((value) => value !== undefined);
