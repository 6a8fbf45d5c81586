import { malformedFile } from './grid.ts';

function encodingsToTry([first, second, third, fourth]: Uint8Array): [string, ...string[]] {
  if (first === 0xef && second === 0xbb && third === 0xbf) return ['utf-8'];
  if (first === 0xff && second === 0xfe) return ['utf-16le'];
  if (first === 0xfe && second === 0xff) return ['utf-16be'];
  // Without a byte order mark, UTF-16 shows in the zero half of each Latin letter.
  if (first && second === 0 && third && fourth === 0) return ['utf-16le'];
  if (first === 0 && second && third === 0 && fourth) return ['utf-16be'];
  // Excel on Chinese Windows saves GBK, which is rarely valid UTF-8.
  return ['utf-8', 'gb18030'];
}

export function decodeText(bytes: Uint8Array): string {
  const encodings = encodingsToTry(bytes);
  for (const encoding of encodings) {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      continue;
    }
  }
  // The encoding that reads furthest is most likely the file's own.
  const line = Math.max(...encodings.map((encoding) => firstUnreadableLine(bytes, encoding)));
  throw malformedFile(line, 'file', `Not ${encodings.join(' or ').toUpperCase()} text. Save the file as CSV UTF-8`);
}

function firstUnreadableLine(bytes: Uint8Array, encoding: string): number {
  const text = new TextDecoder(encoding).decode(bytes);
  return text.slice(0, text.indexOf('\uFFFD')).split(/\r\n?|\n/).length;
}
