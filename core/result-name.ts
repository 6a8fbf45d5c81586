import { wordsOf } from './sql-tokens.ts';

interface Origin {
  query: string;
  /** The names of the analysts' views. */
  views: readonly string[];
  savedName?: string | undefined;
  day: string;
  truncated?: boolean;
}

/** A downloaded result's name without its ending: the saved query or else the first view that is read, and the day. */
export function resultNameOf({ query, views, savedName, day, truncated }: Origin): string {
  const words = wordsOf(query).map((token) => token.replace(/^[`"]|[`"]$/g, ''));
  const view = words.find((word, index) => views.includes(word) && /^(FROM|JOIN)$/i.test(words[index - 1] ?? ''));
  return `${savedName ?? view ?? 'query'}-${day}${truncated ? '-truncated' : ''}`;
}
