import type { Frame, Page } from 'playwright-core';

const MAX_FRAMES = 10;

const hostOf = (url: string) => (URL.canParse(url) ? new URL(url).hostname.replace(/^www\./, '') : '');

/** The frames that hold the site's own content: from its host or one below it, or written by the page itself. */
export function ownFrames(page: Page): Frame[] {
  const site = hostOf(page.url());
  const isOwn = (frame: Frame) => frame.url().startsWith('about:') || `.${hostOf(frame.url())}`.endsWith(`.${site}`);
  const below = (frame: Frame): Frame[] =>
    frame
      .childFrames()
      .filter(isOwn)
      .flatMap((child) => [child, ...below(child)]);
  return below(page.mainFrame()).slice(0, MAX_FRAMES);
}
