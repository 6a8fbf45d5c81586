// A spreadsheet that opens a CSV file takes some text for a number, a date or a truth value, and saves that instead.

const NUMBER = /^([+-]?\$?(?:\d[\d,]*\.?|\.\d)\d*(?:e[+-]?\d+)?)(%?)$/i;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  /\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|(oct|nov|dec)(ober|ember)?)\b/g;
const DATE = /^\d{1,4}([-/.:年月, ]+\d{1,4}){1,5}[日月]?( [ap]m)?$/;
// A spreadsheet keeps this many digits of a number.
const EXACT_DIGITS = 15;

const tidy = (text: string): string => text.trim().replace(/\r\n?/g, '\n');

/** Whether the cell holds this text, as it is or as a spreadsheet would have saved it. */
export function isResaved(text: string, cell: string): boolean {
  if (text === cell) return true;
  const [was, is] = [tidy(text), tidy(cell)];
  // A CSV export guards against formulas with an apostrophe, which stays when it is saved as a workbook.
  if (was === is || `'${was}` === is) return true;
  if (is === 'TRUE' || is === 'FALSE') return was.toUpperCase() === is;
  return isSameNumber(was, is) || isSameDate(was.toLowerCase(), is.toLowerCase()) || hasLostCharacters(was, is);
}

/** 007 becomes 7, 1.10 becomes 1.1, and a long number 1.23457E+18. */
function isSameNumber(was: string, is: string): boolean {
  const [before, after] = [NUMBER.exec(was), NUMBER.exec(is)];
  if (!before || !after || before[2] !== after[2]) return false;
  const shownDigits = /^-?(\d(?:\.\d+)?)E[+-]/.exec(is)?.[1]?.replace('.', '').length;
  // A longer number that is written out in full was not rounded, so every digit counts.
  if (!shownDigits && is.replace(/\D|0+$/g, '').length > EXACT_DIGITS) return is === String(Number(was));
  const rounded = ([, digits = '']: RegExpExecArray) =>
    Number(digits.replace(/[$,]/g, '')).toPrecision(Math.min(shownDigits ?? EXACT_DIGITS, EXACT_DIGITS));
  return rounded(before) === rounded(after);
}

/** 3-1 becomes 1-Mar, 3月1日 or 2026/3/1: the same numbers, written another way. */
function isSameDate(was: string, is: string): boolean {
  const inDigits = (text: string) => text.replace(MONTH, (month) => String(MONTHS.indexOf(month.slice(0, 3)) + 1));
  if (!DATE.test(inDigits(was)) || !DATE.test(inDigits(is))) return false;
  const numbersOf = (text: string) => (inDigits(text).match(/\d+/g) ?? []).map(Number);
  const [before, after] = [numbersOf(was), numbersOf(is)];
  const shapeOf = (text: string) => text.replace(/\d+/g, '0');
  if (shapeOf(was) === shapeOf(is)) return before.join() === after.join();
  // A year may gain or lose its century.
  return before.every((number) => after.some((other) => other % 100 === number % 100));
}

/** Saving in an encoding that lacks a character leaves one or two question marks in its place. */
function hasLostCharacters(was: string, is: string): boolean {
  if (!is.includes('?')) return false;
  const kept = new Set(is);
  const marked = was.replace(/\P{ASCII}/gu, (character) => (kept.has(character) ? character : '?'));
  return marked !== was && marked.replace(/\?+/g, '?') === is.replace(/\?+/g, '?');
}
