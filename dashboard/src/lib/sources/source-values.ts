import type { Source } from '$core/contracts/sources';
import type { SourceType } from '$core/vocabulary';
import type { SourceValues } from '$lib/api/sources';

export type FormValues = Required<SourceValues>;

const BLANK: FormValues = {
  query_text: '',
  origin: 'direct',
  account_url: '',
  account_name: '',
  platform: 'youtube',
  category_l1: '',
  category_l2: '',
  category_l3: '',
  priority: 'normal',
  schedule_period: 7,
};

/** A form starts from what the next publish would give the source. */
export const startingValues = (source?: Source): FormValues => ({ ...BLANK, ...source, ...source?.draft_changes });

export function valuesToSend(type: SourceType, values: FormValues): SourceValues {
  const { query_text, origin, account_url, account_name } = values;
  const { platform, category_l1, category_l2, category_l3, priority, schedule_period } = values;
  const own = type === 'query' ? { query_text, origin } : { account_url, account_name };
  return { ...own, platform, category_l1, category_l2, category_l3, priority, schedule_period };
}

/** Only what was touched is sent, so a save does not undo a period that moved while the form was open. */
export const changedValues = (values: SourceValues, before: Record<string, unknown>): Partial<SourceValues> =>
  Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== before[name]));
