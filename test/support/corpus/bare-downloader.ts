// A downloader that does only what the contract asks: it loads a page, waits for the network to rest and gives its
// HTML. It does not scroll, looks into no frame or shadow root, and adds no field.
import { chromium } from 'playwright-core';
import { CHROMIUM_FLAGS } from '../../../sampler/downloader/browser/chromium.ts';
import { findChromium } from '../../../sampler/downloader/config.ts';

/** Raw pages come from `ours`, since a site's bytes are the same whoever fetches them. */
export async function openBareDownloader({ port }, ours) {
  const browser = await chromium.launch({
    executablePath: findChromium(process.env),
    args: [
      ...CHROMIUM_FLAGS,
      '--no-proxy-server',
      `--host-resolver-rules=MAP *.test:80 127.0.0.1:${port}, MAP * ~NOTFOUND`,
    ],
  });
  const context = await browser.newContext({ serviceWorkers: 'block' });

  async function renderPage(url) {
    const page = await context.newPage();
    let status;
    page.on('response', (response) => {
      if (response.request().isNavigationRequest() && response.frame() === page.mainFrame()) status = response.status();
    });
    try {
      await page.goto(url, { waitUntil: 'networkidle' });
      const body = Buffer.from(await page.content());
      return { status, finalUrl: page.url(), contentType: 'text/html; charset=utf-8', body };
    } catch {
      return null;
    } finally {
      await page.close();
    }
  }
  return {
    async render(url, shouldRender) {
      if (shouldRender) return renderPage(url);
      const reply = await ours(url, false);
      return (
        reply && { status: reply.status, finalUrl: reply.finalUrl, contentType: reply.contentType, body: reply.body }
      );
    },
    close: () => browser.close(),
  };
}
