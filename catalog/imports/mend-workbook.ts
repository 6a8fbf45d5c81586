// What the spreadsheet library would misread is respelt before it gets there.
import { SSF } from '@e965/xlsx';
import { decodeHTMLStrict, escapeUTF8 } from 'entities';

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** The built-in date and time formats of East Asian and Thai Excel, which a file uses without defining them. */
const REGIONAL_DATES = new Set([...range(27, 36), ...range(50, 58), ...range(71, 81)]);
const PLAIN_DATE = { id: 14, format: 'm/d/yy' };

/** For .xls. The library forgets them whenever it opens an .xlsx. */
export function loadRegionalDates(): void {
  for (const id of REGIONAL_DATES) (SSF as { load(format: string, id: number): void }).load(PLAIN_DATE.format, id);
}

function mendStyles(xml: string): string {
  const definitions = xml.matchAll(/<(?:\w+:)?numFmt\s[^<>]*?numFmtId=["'](\d+)/g);
  const defined = new Set(Array.from(definitions, ([, id]) => id));
  return xml.replace(/(?<=numFmtId=["'])\d+/g, (id) =>
    REGIONAL_DATES.has(Number(id)) && !defined.has(id) ? String(PLAIN_DATE.id) : id,
  );
}

/** The library keeps only 16 bits of a numbered character such as `&#127936;`, and 8 in a formula's result. */
export const mendXml = (xml: string): string =>
  xml.replace(/<!\[CDATA\[.*?(?:\]\]>|$)|&#(\d{1,8}|x[\da-f]{1,8});/gis, (match, number: string | undefined) => {
    const point = Number(`0${number}`);
    const isSurrogate = point >= 0xd800 && point <= 0xdfff;
    return point > 0x7f && point <= 0x10ffff && !isSurrogate ? String.fromCodePoint(point) : match;
  });

/** One part of an .xlsx. */
export function mendPart(path: string, part: Buffer): Buffer {
  if (/styles\.xml$/i.test(path)) return Buffer.from(mendStyles(part.toString('latin1')), 'latin1');
  return part.includes('&#') ? Buffer.from(mendXml(part.toString())) : part;
}

/** The library knows only `&nbsp;` and the entities of HTML's own marks, so those stay. */
export const mendHtml = (html: string): string =>
  html.replace(/&(?!nbsp;)#?\w{1,32};/gi, (entity) => escapeUTF8(decodeHTMLStrict(entity)));
