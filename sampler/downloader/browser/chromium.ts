import type { Logger } from 'pino';
import { chromium, type Browser } from 'playwright-core';
import { openProxy } from '../network/socks-proxy.ts';

const DISABLED_FEATURES = [
  // Even a headless window builds its toolbar out of web pages, which costs about as much as a simple render.
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'SpareRendererForSitePerProcess',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
  // It builds a tab's frame and compositor anew for each page.
  'RenderDocument',
  // Chromium reads only the last such list, so this one repeats what matters of Playwright's.
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'ThirdPartyStoragePartitioning',
];

export const CHROMIUM_FLAGS = [
  `--disable-features=${DISABLED_FEATURES.join(',')}`,
  '--disable-gpu',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // These close the ways around a proxy: UDP, and Chromium's own name lookups.
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--js-flags=--max-old-space-size=1024',
];

/** Chromium would otherwise reach loopback and link-local addresses directly. */
export const throughProxy = (server: string) => ({ server, bypass: '<-loopback>' });

/** A script may wait for a picture to load before it shows it, and take out one that fails. So each gets one pixel. */
const STAND_IN_IMAGE = {
  responseCode: 200,
  responseHeaders: [
    { name: 'content-type', value: 'image/gif' },
    { name: 'access-control-allow-origin', value: '*' },
    { name: 'cache-control', value: 'max-age=600' },
  ],
  body: 'R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7',
};

/** For every page, frame and worker at once. Playwright's `route` would stop each request, and turn off the cache. */
async function skipHeavyFiles(browser: Browser): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  session.on('Fetch.requestPaused', ({ requestId, resourceType }) => {
    const answering =
      resourceType === 'Image'
        ? session.send('Fetch.fulfillRequest', { requestId, ...STAND_IN_IMAGE })
        : session.send('Fetch.failRequest', { requestId, errorReason: 'Failed' });
    // Its page may have closed.
    answering.catch(() => undefined);
  });
  const patterns = (['Image', 'Media', 'Font'] as const).map((resourceType) => ({ resourceType }));
  await session.send('Fetch.enable', { patterns });
}

export interface Chromium {
  /** The running browser. One that has died is replaced. */
  browser(): Promise<Browser>;
  close(): Promise<void>;
}

export async function startChromium(executablePath: string, sandbox: boolean, logger: Logger): Promise<Chromium> {
  // Each tab has its own proxy. This one is for the calls that Chromium makes for itself.
  const deadEnd = await openProxy(() => Promise.reject(new Error('Not for a page')), 0);
  let current: Promise<Browser> | undefined;
  let isClosed = false;

  async function launch(): Promise<Browser> {
    try {
      const launched = await chromium.launch({
        executablePath,
        args: CHROMIUM_FLAGS,
        ignoreDefaultArgs: ['--disable-popup-blocking'],
        chromiumSandbox: sandbox,
        proxy: throughProxy(deadEnd.url),
        // The process decides how to stop.
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
      });
      await skipHeavyFiles(launched).catch(async (error: unknown) => {
        await launched.close();
        throw error;
      });
      return launched.on('disconnected', () => {
        current = undefined;
        if (!isClosed) logger.warn('Chromium ended. The next render starts another');
      });
    } catch (error) {
      current = undefined;
      throw error;
    }
  }

  const browser = () => (isClosed ? Promise.reject(new Error('It is stopping')) : (current ??= launch()));

  async function close(): Promise<void> {
    isClosed = true;
    await (await current?.catch(() => undefined))?.close();
    deadEnd.close();
  }

  await browser().catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return { browser, close };
}
