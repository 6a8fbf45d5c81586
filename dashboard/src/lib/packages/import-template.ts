import type { SourceType } from '$core/vocabulary';

const SHARED = ['platform', 'schedule_period', 'category_l1', 'category_l2', 'category_l3'];

export const REQUIRED_COLUMNS: Record<SourceType, string[]> = {
  query: ['query_text', ...SHARED],
  account: ['account_url', 'account_name', ...SHARED],
};

/** A CSV of just the header. The byte order mark makes Excel keep it in UTF-8. */
export const templateUrl = (type: SourceType): string =>
  `data:text/csv;charset=utf-8,${encodeURIComponent(`\uFEFF${[...REQUIRED_COLUMNS[type], 'priority'].join(',')}\r\n`)}`;
