import { LANGUAGE_TAGS } from '../../../../core/language.ts';
import { common } from '../messages/common.ts';
import { locale } from './locale.ts';

const MOST_NAMED = 5;

export const quoteName = ({ name }: { name: string }): string => common.quoted({ name });

/** The first few names, and how many more there are. Give `count` when `names` is not all of them. */
export function listNames(names: string[], count = names.length): string {
  const parts = names.slice(0, MOST_NAMED);
  if (count > parts.length) parts.push(common.more({ count: count - parts.length }));
  return new Intl.ListFormat(LANGUAGE_TAGS[locale.current]).format(parts);
}
