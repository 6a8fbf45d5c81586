import { IntlMessageFormat } from 'intl-messageformat';
import { LANGUAGE_TAGS, locale, type Locale } from './locale.ts';

type Translations = Record<Locale, string>;
type Values<Name extends string> = Record<Name, string | number>;

// Read from the Chinese text, which has no plural branches to nest its braces.
type Placeholders<Text> = Text extends `${string}{${infer Inner}}${infer Rest}`
  ? (Inner extends `${infer Name},${string}` ? Name : Inner) | Placeholders<Rest>
  : never;

type Message<Text> = [Placeholders<Text>] extends [never]
  ? () => string
  : (values: Values<Placeholders<Text>>) => string;

/** Turns ICU messages into functions that answer in the current language, and follow it when it changes. */
export function defineMessages<const Area extends Record<string, Translations>>(area: Area) {
  const messages = Object.entries(area).map(([key, translations]) => [key, toMessage(translations)]);
  return Object.fromEntries(messages) as { [Key in keyof Area]: Message<Area[Key]['zh']> };
}

function toMessage(translations: Translations) {
  const compiled: Partial<Record<Locale, IntlMessageFormat>> = {};
  function message(values?: Values<string>): string {
    const { current } = locale;
    compiled[current] ??= new IntlMessageFormat(translations[current], LANGUAGE_TAGS[current], {}, { ignoreTag: true });
    return String(compiled[current].format(values));
  }
  return Object.assign(message, { translations });
}
