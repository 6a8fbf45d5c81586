import { normalized } from '../../core/text.ts';
import type { JudgeLanguage } from '../contracts/judgement.ts';
import { SHINGLE_LENGTH, TOKEN } from '../text-tokens.ts';

/** Words, and each CJK character by itself, with case and width folded. */
export const tokenize = (text: string): string[] => normalized(text, 'NFKC').toLowerCase().match(TOKEN) ?? [];

/** A length that compares across languages: a one-character token counts as half a word. */
export const countWords = (tokens: readonly string[]): number =>
  tokens.reduce((sum, token) => sum + (token.length === 1 ? 0.5 : 1), 0);

export const anyOf = (...phrases: string[]) => new RegExp(phrases.join('|'), 'i');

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

const SAMPLED_TOKENS = 3000;
/** Technical pages in Chinese, Japanese and Korean hold much English, so a modest share of characters decides. */
const CJK_SHARE = 0.2;
const KANA_SHARE = 0.1;
const ENGLISH_WORDS = new Set('the and of to that with for this you are from it be your have our we'.split(' '));
const ENGLISH_SHARE = 0.06;

/** By the text, since templates often leave `lang="en"` on anything. The declaration only breaks ties. */
export function detectLanguage(allTokens: readonly string[], declared: string): JudgeLanguage | null {
  const tokens = allTokens.slice(0, SAMPLED_TOKENS).filter((token) => /^\p{L}/u.test(token));
  const tag = declared.toLowerCase().split(/[-_]/)[0];
  if (tokens.length === 0) return tag === 'zh' || tag === 'en' || tag === 'ja' || tag === 'ko' ? tag : null;

  const count = (pattern: RegExp) => tokens.filter((token) => pattern.test(token)).length;
  const han = count(/^\p{Script=Han}/u);
  const kana = count(/^[\p{Script=Hiragana}\p{Script=Katakana}]/u);
  const hangul = count(/^\p{Script=Hangul}/u);
  if (han + kana + hangul >= tokens.length * CJK_SHARE) {
    if (hangul > han + kana) return 'ko';
    return kana >= (han + kana) * KANA_SHARE || (tag === 'ja' && kana > 0) ? 'ja' : 'zh';
  }
  if (tokens.filter((token) => ENGLISH_WORDS.has(token)).length >= tokens.length * ENGLISH_SHARE) return 'en';
  return (tag === 'en' || !tag) && count(/^[a-z\d]+$/) >= tokens.length * 0.97 ? 'en' : 'other';
}
