import { isUtf8 } from 'node:buffer';
import { countMatches, malformedFile } from '../core/text-files.ts';

/** An accented letter is one high byte within a Latin word, whereas Chinese has them in runs. Either may be valid GBK. */
function isWestern(bytes: Uint8Array): boolean {
  if (isUtf8(bytes)) return false;
  const text = Buffer.from(bytes).toString('latin1');
  const inWords =
    /(?<=[a-z]{2}|[\s,;][a-z])[\x80-\xff](?![\x80-\xff])|(?<![\x80-\xff])[\x80-\xff](?=[a-z]{2}|[\s,;\d])/gi;
  return countMatches(text, inWords) * 2 > countMatches(text, /[\x80-\xff]/g);
}

function encodingsToTry(bytes: Uint8Array): [string, ...string[]] {
  const [first, second, third, fourth] = bytes;
  if (first === 0xef && second === 0xbb && third === 0xbf) return ['utf-8'];
  if (first === 0xff && second === 0xfe) return ['utf-16le'];
  if (first === 0xfe && second === 0xff) return ['utf-16be'];
  // Without a byte order mark, UTF-16 shows in the zero half of each Latin letter.
  if (first && second === 0 && third && fourth === 0) return ['utf-16le'];
  if (first === 0 && second && third === 0 && fourth) return ['utf-16be'];
  if (isWestern(bytes)) return ['windows-1252'];
  // Excel on Chinese Windows saves GBK, which is rarely valid UTF-8.
  return ['utf-8', 'gb18030'];
}

export function decodeText(bytes: Uint8Array): string {
  const encodings = encodingsToTry(bytes);
  // Some versions of Node read this encoding as Latin-1, except as a stream.
  if (encodings[0] === 'windows-1252') return new TextDecoder(encodings[0]).decode(bytes, { stream: true });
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
