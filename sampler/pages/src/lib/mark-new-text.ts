import { SHINGLE_LENGTH, TOKEN } from '../../../text-tokens.ts';

export interface Stretch {
  text: string;
  isNew: boolean;
}

const tokensOf = (text: string) =>
  [...text.matchAll(TOKEN)].map(({ 0: word, index }) => ({ word: word.normalize('NFKC').toLowerCase(), index }));

const shinglesOf = (tokens: { word: string }[], length: number) =>
  tokens.slice(length - 1).map((_, start) =>
    tokens
      .slice(start, start + length)
      .map(({ word }) => word)
      .join(' '),
  );

/**
 * Splits the rendered text into what the raw text has too and what it lacks, by runs of three tokens. Where the raw
 * text was cut, what follows the last match may lie beyond the cut, and is not called new.
 */
export function markNewText(raw: string, rendered: string, isRawCut = false): Stretch[] {
  const [rawTokens, tokens] = [tokensOf(raw), tokensOf(rendered)];
  const length = Math.max(1, Math.min(SHINGLE_LENGTH, rawTokens.length, tokens.length));
  const known = new Set(shinglesOf(rawTokens, length));
  const isNew = tokens.map(() => true);
  shinglesOf(tokens, length).forEach((shingle, start) => {
    if (known.has(shingle)) isNew.fill(false, start, start + length);
  });
  if (isRawCut && isNew.includes(false)) isNew.fill(false, isNew.lastIndexOf(false));

  const starts = tokens.flatMap(({ index }, at) =>
    isNew[at] === isNew[at - 1] ? [] : [{ index: at === 0 ? 0 : index, isNew: isNew[at] === true }],
  );
  if (starts.length === 0) return [{ text: rendered, isNew: false }];
  return starts.map(({ index, isNew }, at) => ({ text: rendered.slice(index, starts[at + 1]?.index), isNew }));
}
