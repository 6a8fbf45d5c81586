import { preference } from '../preference.ts';

export const LOCALES = ['zh', 'en'] as const;
export type Locale = (typeof LOCALES)[number];

export const LANGUAGE_TAGS: Record<Locale, string> = { zh: 'zh-CN', en: 'en' };

/** The first of the browser's languages that the dashboard speaks. */
export const pickLocale = (languages: readonly string[]): Locale =>
  languages.flatMap((tag) => LOCALES.filter((known) => known === tag.toLowerCase().split('-')[0]))[0] ?? 'en';

export const locale = preference('locale', LOCALES, pickLocale(globalThis.navigator?.languages ?? []));
