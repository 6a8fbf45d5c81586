import type { Frame, Page } from 'playwright-core';
import { z } from 'zod';
import { ownFrames } from './own-frames.ts';
import { serialize } from './page-scripts.ts';

/** A frame with a shorter side than this, in pixels, is a tracker or a button. */
const LEAST_FRAME_SIDE = 50;

/** The page's HTML, with its open shadow roots, and with what its own frames show at the end of its body. */
export async function snapshot(page: Page, maxLength: number): Promise<string> {
  const html = z.string().parse(await page.evaluate(serialize('document', maxLength)));
  let framed = '';
  for (const frame of ownFrames(page)) {
    const room = maxLength - html.length - framed.length;
    // A frame may go away while it is read.
    if (room > 0) framed += await contentOf(frame, room).catch(() => '');
  }
  if (!framed) return html;

  const end = html.lastIndexOf('</body>');
  if (end >= 0) return html.slice(0, end) + framed + html.slice(end);
  // A parser drops whatever follows a frameset, so a body takes its place.
  return `${html.replace(/<frameset[^]*|<\/html>$/, '')}<body>${framed}</body></html>`;
}

async function contentOf(frame: Frame, maxLength: number): Promise<string> {
  const box = await (await frame.frameElement()).boundingBox();
  if (!box || Math.min(box.width, box.height) < LEAST_FRAME_SIDE) return '';
  const body = z.string().parse(await frame.evaluate(serialize('body', maxLength)));
  const url = frame.url().replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  return body.trim() && `<div data-crawlbook-frame="${url}">${body}</div>`;
}
