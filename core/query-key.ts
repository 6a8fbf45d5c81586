import { normalized } from './text.ts';

// Zero-width spaces and joiners, direction marks, soft hyphens and the like.
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

// JavaScript has no case folding. The round trip gives it (ß and ẞ become ss), except that it would turn the
// dotless ı into i and keep a word's final ς apart from σ.
const foldCase = (text: string): string =>
  text.replace(/[^ı]+/g, (run) => run.toLowerCase().toUpperCase().toLowerCase()).replaceAll('ς', 'σ');

// Printable ASCII and the common Chinese characters, which normalizing leaves as they are.
const PLAIN = /^[ -~\u4e00-\u9fff]*$/;

/** Equal for Queries that count as the same. Empty when the text has nothing to search for. */
export const queryKeyOf = (text: string): string =>
  PLAIN.test(text)
    ? text.toLowerCase().replace(/ {2,}/g, ' ').trim()
    : foldCase(normalized(text.replace(INVISIBLE, ''), 'NFKC'))
        .normalize('NFKC')
        .replace(/\p{White_Space}+/gu, ' ')
        .trim();
