import { SHINGLE_LENGTH, TOKEN } from '../text-tokens.ts';
import { normalized } from '../../core/text.ts';

/** Words, and each CJK character by itself, with case and width folded. */
export const tokenize = (text: string): string[] => normalized(text, 'NFKC').toLowerCase().match(TOKEN) ?? [];

/** A length that compares across languages: a one-character token counts as half a word. */
export const countWords = (tokens: readonly string[]): number =>
  tokens.reduce((sum, token) => sum + (token.length === 1 ? 0.5 : 1), 0);

/** FNV-1a. Shingles are kept as numbers because a judgement holds those of many pages at once. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** Every run of three tokens. A shorter text is one shingle. */
export function shinglesOf(tokens: readonly string[]): Set<number> {
  const shingles = new Set<number>();
  const count = tokens.length === 0 ? 0 : Math.max(1, tokens.length - SHINGLE_LENGTH + 1);
  for (let start = 0; start < count; start++) {
    shingles.add(hashText(tokens.slice(start, start + SHINGLE_LENGTH).join(' ')));
  }
  return shingles;
}
