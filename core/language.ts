import { IntlMessageFormat } from 'intl-messageformat';

export const LANGUAGES = ['zh', 'en'] as const;
export type Language = (typeof LANGUAGES)[number];

export const LANGUAGE_TAGS: Record<Language, string> = { zh: 'zh-CN', en: 'en' };

/** One message in each language, in ICU syntax. */
export type Translations = Record<Language, string>;
export type MessageValues<Name extends string = string> = Record<Name, string | number>;

/** The first of a browser's languages that crawlbook speaks. */
export const pickLanguage = (tags: readonly string[]): Language =>
  tags.flatMap((tag) => LANGUAGES.filter((known) => known === tag.toLowerCase().split('-')[0]))[0] ?? 'en';

const compiled = new WeakMap<Translations, Partial<Record<Language, IntlMessageFormat>>>();

export function translate(message: Translations, language: Language, values?: MessageValues): string {
  const formats = compiled.get(message) ?? {};
  compiled.set(message, formats);
  formats[language] ??= new IntlMessageFormat(message[language], LANGUAGE_TAGS[language], {}, { ignoreTag: true });
  return String(formats[language].format(values));
}
