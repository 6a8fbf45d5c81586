const CJK = String.raw`\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}ー`;
/** These scripts put no spaces between words either. */
const UNSPACED = String.raw`${CJK}\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}`;

/** What the judge counts and the evidence page marks: a word, or one character of a script without spaces. */
export const TOKEN = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,64}`, 'gu');
export const SHINGLE_LENGTH = 3;
