import type { JudgeLanguage } from '../contracts/judgement.ts';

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
