import { isAscii, isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import type { RenderReply } from './render-port.ts';

/** Browsers also honour a meta tag that comes after the standard's first 1,024 bytes. */
const SNIFFED_BYTES = 16_384;
const LIKELY_ENCODINGS = ['utf-8', 'gb18030', 'shift_jis', 'euc-kr', 'big5', 'euc-jp', 'windows-1252', 'windows-1251'];
const PROBES = 24;

const bufferOf = (body: Uint8Array) => Buffer.from(body.buffer, body.byteOffset, body.byteLength);

export const decodeUtf8 = (body: Uint8Array): string => new TextDecoder().decode(body);

/** By BOM, then the header, then a meta tag. Without any of them: UTF-8 if the bytes allow it. */
export function decodeRaw({ body, contentType }: Pick<RenderReply, 'body' | 'contentType'>): string {
  return decodeBuffer(bufferOf(body), {
    maxBytes: SNIFFED_BYTES,
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w:.-]+)/i.exec(contentType ?? '')?.[1],
    defaultEncoding: isUtf8(body) ? 'utf-8' : 'windows-1252',
  });
}

/**
 * A browser guesses a missing charset, and a page read in two charsets looks client-built. Gives the raw page in the
 * encoding that agrees best with the rendered text, or null when the sniffed one does.
 */
export function decodeLikeBrowser(raw: RenderReply, renderedText: string): string | null {
  if (isAscii(raw.body)) return null;
  const runs = renderedText.match(/[^\p{ASCII}]{1,6}/gu) ?? [];
  const step = Math.ceil(runs.length / PROBES);
  const probes = runs.filter((_, index) => index % step === 0);
  const agreement = (html: string) => probes.filter((probe) => html.includes(probe)).length;

  let best: string | null = null;
  let bestAgreement = agreement(decodeRaw(raw));
  if (bestAgreement * 2 >= probes.length) return null;
  for (const userEncoding of LIKELY_ENCODINGS) {
    const html = decodeBuffer(bufferOf(raw.body), { userEncoding });
    const score = agreement(html);
    if (score > bestAgreement) [best, bestAgreement] = [html, score];
  }
  return best;
}

export function isHtml({ body, contentType }: RenderReply): boolean {
  // A header that was sent twice arrives joined by a comma.
  const type = contentType
    ?.trim()
    .toLowerCase()
    .split(/[;,\s]/)[0];
  if (type === 'text/html' || type === 'application/xhtml+xml') return true;
  return !type && startsLikeHtml(body);
}

export const startsLikeHtml = (body: Uint8Array): boolean =>
  /^\s*<(?:!doctype html|!--|html|head|body|script|div|meta|title|h1|p\b)/i.test(decodeUtf8(body.subarray(0, 512)));
