// A spreadsheet that opens a CSV file takes some text for a number, a date or a truth value, and saves that instead.

const NUMBER = /^([+-]?\$?(?:\d[\d,]*\.?|\.\d)\d*(?:e[+-]?\d+)?)(%?)$/i;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  /\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|(oct|nov|dec)(ober|ember)?)\b/g;
const DAY = /^\d{1,4}([-/.年月, ]+\d{1,4}){1,2}[日月]?$/;
const TIME = /(?:^| )(\d{1,4}):(\d\d?)(?::(\d\d?))?(?: ([ap])m)?$/;
const ENDS_IN_SHORT_YEAR = /^\d+\/\d+\/\d\d$/;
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

interface WrittenDate {
  /** The text before the time, which is empty for a time alone. */
  day: string;
  numbers: number[];
  namedMonth: number | undefined;
  seconds: number;
}

const numberOfMonth = (name: string): number => MONTHS.indexOf(name.slice(0, 3)) + 1;

function readDate(text: string): WrittenDate | undefined {
  const day = text.replace(TIME, '');
  const inDigits = day.replace(MONTH, (name) => String(numberOfMonth(name)));
  if (text === '' || /\d +\d/.test(day) || (day !== '' && !DAY.test(inDigits))) return undefined;
  const [, hours = 0, minutes = 0, seconds = 0, half] = TIME.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  return {
    day,
    numbers: (inDigits.match(/\d+/g) ?? []).map(Number),
    namedMonth: day.match(MONTH)?.map(numberOfMonth)[0],
    seconds: (hour * 60 + Number(minutes)) * 60 + Number(seconds),
  };
}

const isYear = (number: number): boolean => number >= 1900 && number < 2100;
const isShortFor = (short: number, year: number): boolean => isYear(year) && year % 100 === short;

/** 3-1 becomes 1-Mar, 3月1日 or 2026/3/1 0:00: the same numbers, written another way. */
function isSameDate(was: string, is: string): boolean {
  const [before, after] = [readDate(was), readDate(is)];
  if (!before || before.seconds !== after?.seconds) return false;
  if (before.namedMonth && after.namedMonth && before.namedMonth !== after.namedMonth) return false;
  const shapeOf = ({ day }: WrittenDate) => day.replace(/\d+/g, '0');
  if (shapeOf(before) === shapeOf(after)) return before.numbers.join() === after.numbers.join();

  const added = [...after.numbers];
  for (const number of before.numbers) {
    // A year may gain or lose its century.
    const index = added.includes(number)
      ? added.indexOf(number)
      : added.findIndex((other) => isShortFor(number, other) || isShortFor(other, number));
    if (index < 0) return false;
    added.splice(index, 1);
  }
  const [extra, ...more] = added;
  if (extra === undefined) return true;
  if (more.length > 0) return false;
  // A month gains its first day, and a day its year.
  const hasYear = before.numbers.some((number) => number > 31);
  if (extra === 1 && (hasYear || after.numbers.some(isYear))) return true;
  return !hasYear && (isYear(extra) || (ENDS_IN_SHORT_YEAR.test(after.day) && extra === after.numbers.at(-1)));
}

/** Saving in an encoding that lacks a character leaves one or two question marks in its place. */
function hasLostCharacters(was: string, is: string): boolean {
  if (!is.includes('?')) return false;
  const kept = new Set(is);
  const marked = was.replace(/\P{ASCII}/gu, (character) => (kept.has(character) ? character : '?'));
  return marked !== was && marked.replace(/\?+/g, '?') === is.replace(/\?+/g, '?');
}
