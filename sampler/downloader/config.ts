import { statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { z } from 'zod';
import { SECOND } from '../../core/clock.ts';
import { StartupError } from '../../infra/lifecycle.ts';
import { manifest } from '../../infra/package-files.ts';
import {
  decimalIn,
  isNetwork,
  itemsOf,
  listenAddress,
  logLevel,
  onOrOff,
  readAs,
  readVariables,
  textWhere,
  whole,
} from '../../infra/settings.ts';
import type { NetworkSettings } from './network/dialer.ts';
import { parseMapping } from './network/host-map.ts';

export interface DownloaderSettings {
  network: NetworkSettings;
  userAgent: string;
  /** Asked for by raw and rendered requests alike, so that both get the same edition of a page. */
  language: string;
  verifiesTls: boolean;
  hostLimit: { burst: number; perMinute: number };
  maxRenders: number;
  maxFetches: number;
  maxBodyBytes: number;
  /** For a whole raw fetch, and for the first answer to a render. */
  fetchTimeoutMs: number;
  /** From that first answer until a page is taken as it stands. Scrolling may take as long again. */
  settleTimeoutMs: number;
  /** For each short step in a page: reading it, clicking its controls, and emptying its tab for the next. */
  stepTimeoutMs: number;
  /** A handler may look only once scrolling has paused. It is given this long on a screen, early in a round. */
  scrollPauseMs: number;
  sandbox: boolean;
}

export interface DownloaderConfig extends DownloaderSettings {
  host: string;
  port: number;
  chromiumPath: string;
  logLevel: string;
}

/** Command-line options. Each wins over its variable. */
export interface DownloaderFlags {
  host?: string;
  port?: string;
}

const HOW_TO_INSTALL =
  'Install it with "sudo apt install chromium" (Debian), "sudo snap install chromium" (Ubuntu) or ' +
  '"brew install --cask google-chrome" (macOS), or set CHROMIUM_PATH to a Chromium or Chrome program.';

const decimal = (min: number, max: number) => readAs(`a number from ${min} to ${max}`, decimalIn(min, max));

const variablesSchema = z.object({
  DOWNLOADER_HOST: listenAddress,
  DOWNLOADER_PORT: whole(0, 65535).default(3200),
  DOWNLOADER_ALLOW: textWhere(
    (text) => text === 'all' || itemsOf(text).every(isNetwork),
    'all, or IP addresses and CIDR ranges separated by commas',
  ).optional(),
  DOWNLOADER_CONNECT_TO: textWhere(
    (text) => itemsOf(text).every(parseMapping),
    'like shop.test=127.0.0.1:8080 or *.test:443=[::1]:8443, separated by commas',
  ).optional(),
  DOWNLOADER_DNS: onOrOff.default(true),
  DOWNLOADER_VERIFY_TLS: onOrOff.default(true),
  DOWNLOADER_USER_AGENT: textWhere(
    (text) => /^[ -~]{1,512}$/.test(text) && /crawlbook/i.test(text),
    'up to 512 ASCII characters that include "crawlbook", the name that robots.txt rules are read for',
  ).default(`Mozilla/5.0 (compatible; crawlbook/${manifest.version})`),
  DOWNLOADER_LANGUAGE: textWhere(
    (text) => /^[a-z]{2,3}(-[a-z\d]{2,8}){0,2}$/i.test(text),
    'one language tag, like zh-CN',
  ).default('en-US'),
  DOWNLOADER_HOST_BURST: whole(1, 1_000_000).default(30),
  DOWNLOADER_HOST_PER_MINUTE: whole(1, 1_000_000).default(60),
  DOWNLOADER_MAX_RENDERS: whole(1, 64).default(16),
  DOWNLOADER_MAX_FETCHES: whole(1, 1024).default(128),
  DOWNLOADER_MAX_BODY_MB: decimal(0.01, 100).default(16),
  DOWNLOADER_FETCH_SECONDS: decimal(0.1, 300).default(20),
  DOWNLOADER_SETTLE_SECONDS: decimal(1, 300).default(15),
  DOWNLOADER_SANDBOX: onOrOff.optional(),
  LOG_LEVEL: logLevel,
});

export function readDownloaderConfig(env: NodeJS.ProcessEnv, flags: DownloaderFlags = {}): DownloaderConfig {
  const given = readVariables(variablesSchema, env, [
    { variable: 'DOWNLOADER_HOST', label: '--host', value: flags.host },
    { variable: 'DOWNLOADER_PORT', label: '--port', value: flags.port },
  ]);
  const { DOWNLOADER_ALLOW: allow, DOWNLOADER_CONNECT_TO: connectTo } = given;
  return {
    host: given.DOWNLOADER_HOST,
    port: given.DOWNLOADER_PORT,
    network: {
      allowed: allow === 'all' ? allow : allow ? itemsOf(allow) : [],
      mappings: connectTo ? itemsOf(connectTo).flatMap((item) => parseMapping(item) ?? []) : [],
      usesDns: given.DOWNLOADER_DNS,
    },
    userAgent: given.DOWNLOADER_USER_AGENT,
    language: given.DOWNLOADER_LANGUAGE,
    verifiesTls: given.DOWNLOADER_VERIFY_TLS,
    hostLimit: { burst: given.DOWNLOADER_HOST_BURST, perMinute: given.DOWNLOADER_HOST_PER_MINUTE },
    maxRenders: given.DOWNLOADER_MAX_RENDERS,
    maxFetches: given.DOWNLOADER_MAX_FETCHES,
    maxBodyBytes: Math.round(given.DOWNLOADER_MAX_BODY_MB * 1024 * 1024),
    fetchTimeoutMs: given.DOWNLOADER_FETCH_SECONDS * SECOND,
    settleTimeoutMs: given.DOWNLOADER_SETTLE_SECONDS * SECOND,
    stepTimeoutMs: 5 * SECOND,
    scrollPauseMs: 300,
    // Chromium does not start as root with its sandbox.
    sandbox: given.DOWNLOADER_SANDBOX ?? process.getuid?.() !== 0,
    chromiumPath: requireChromium(env),
    logLevel: given.LOG_LEVEL,
  };
}

function requireChromium(env: NodeJS.ProcessEnv): string {
  const path = findChromium(env);
  if (path) return path;
  const where = env.CHROMIUM_PATH?.trim()
    ? `at CHROMIUM_PATH (${env.CHROMIUM_PATH})`
    : 'on PATH or in the usual places';
  throw new StartupError(`The downloader needs Chromium, and found none ${where}. ${HOW_TO_INSTALL}`);
}

// The headless shell comes first: it builds no window, so a page costs far less.
const NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const USUAL_PLACES = [
  '/usr/bin/chromium',
  '/snap/bin/chromium',
  '/opt/google/chrome/chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** The program at CHROMIUM_PATH if that is set, or else the first on PATH or in a usual place. */
export function findChromium({ CHROMIUM_PATH, PATH = '' }: NodeJS.ProcessEnv): string | undefined {
  const folders = PATH.split(delimiter).filter(Boolean);
  const onPath = folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return (CHROMIUM_PATH?.trim() ? [CHROMIUM_PATH.trim()] : [...onPath, ...USUAL_PLACES]).find(isFile);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
