import { normalized } from '../text.ts';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

// Scripts that do not set words apart with spaces, and Korean, whose particles join the word before them.
const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan']
  .map((script) => `\\p{Script=${script}}`)
  .join('');
const WORD_CHARACTER = `(?![${UNSPACED}ー])[\\p{L}\\p{N}\\p{M}]`;
const STARTS_IN_WORD = new RegExp(`^${WORD_CHARACTER}`, 'u');
const ENDS_IN_WORD = new RegExp(`${WORD_CHARACTER}$`, 'u');

/** Full-width and styled letters become plain ones, and invisible characters go. */
export const plainForm = (text: string): string => normalized(text.replace(INVISIBLE, ''), 'NFKC');

/** Going through upper case joins ß with ss; the two replacements mend what lower case does by context. */
const foldText = (text: string): string =>
  plainForm(text)
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replaceAll('i\u0307', 'i')
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .trim();

function finderOf(word: string): (text: string) => boolean {
  const guardsStart = STARTS_IN_WORD.test(word);
  const guardsEnd = ENDS_IN_WORD.test(word);
  return (text) => {
    for (let start = text.indexOf(word); start >= 0; start = text.indexOf(word, start + 1)) {
      const end = start + word.length;
      // Two code units hold any one character.
      if (guardsStart && ENDS_IN_WORD.test(text.slice(Math.max(0, start - 2), start))) continue;
      if (guardsEnd && STARTS_IN_WORD.test(text.slice(end, end + 2))) continue;
      return true;
    }
    return false;
  };
}

/** Finds whole words where the script has spaces, and any part of the text where it has none. */
export function compileWords(words: readonly string[]): (text: string) => boolean {
  const finders = words.map(foldText).filter(Boolean).map(finderOf);
  return (text) => {
    const folded = foldText(text);
    return finders.some((isIn) => isIn(folded));
  };
}
