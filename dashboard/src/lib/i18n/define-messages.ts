import { translate, type MessageValues, type Translations } from '../../../../core/language.ts';
import { locale } from './locale.ts';

// Read from the Chinese text, which has no plural branches to nest its braces.
type Placeholders<Text> = Text extends `${string}{${infer Inner}}${infer Rest}`
  ? (Inner extends `${infer Name},${string}` ? Name : Inner) | Placeholders<Rest>
  : never;

type Message<Text> = [Placeholders<Text>] extends [never]
  ? () => string
  : (values: MessageValues<Placeholders<Text>>) => string;

/** Turns ICU messages into functions that answer in the current language, and follow it when it changes. */
export function defineMessages<const Area extends Record<string, Translations>>(area: Area) {
  const messages = Object.entries(area).map(([key, translations]) => [key, toMessage(translations)]);
  return Object.fromEntries(messages) as { [Key in keyof Area]: Message<Area[Key]['zh']> };
}

const toMessage = (translations: Translations) =>
  Object.assign((values?: MessageValues) => translate(translations, locale.current, values), { translations });
