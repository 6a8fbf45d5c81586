// What yt-dlp and the cookies file lack, found without a request to any platform.
import { readFile } from 'node:fs/promises';
import { DAY, MINUTE, SECOND } from '../core/clock.ts';
import { messageOf } from '../core/errors.ts';
import { decodeText } from '../core/text-files.ts';
import type { Platform } from '../core/vocabulary.ts';
import type { Companions } from './yt-dlp/companions.ts';
import type { YtDlp } from './yt-dlp/index.ts';

export interface Finding {
  subject: string;
  /** With `fail`, runs fail or store less than they should. With `warn`, they may. */
  level: 'ok' | 'warn' | 'fail';
  text: string;
}

export interface Setup {
  ytDlp: YtDlp | null;
  cookiesFile: string | undefined;
  platforms: Platform[];
  storesMedia: boolean;
}

const about =
  (subject: string) =>
  (level: Finding['level'], text: string): Finding => ({ subject, level, text });

/** The age at which yt-dlp itself starts to warn. */
const OLDEST_RELEASE_DAYS = 90;
const REINSTALL = '`pipx install --force "yt-dlp[default,curl-cffi]"`';

function inspectVersion(version: string, now: Date): Finding {
  const found = about('yt-dlp');
  const [year = 0, month = 1, day] = version.split('.').map((part) => parseInt(part));
  const days = Math.floor((now.getTime() - Date.UTC(year, month - 1, day)) / DAY);
  return days > OLDEST_RELEASE_DAYS
    ? found('warn', `${version} is ${days} days old, and the platforms change often. Update it with ${REINSTALL}.`)
    : found('ok', version);
}

function inspectFfmpeg({ ffmpeg }: Companions, { storesMedia, platforms }: Setup): Finding {
  const found = about('ffmpeg');
  if (ffmpeg) return found('ok', ffmpeg);
  if (!storesMedia) return found('ok', 'Not needed, since nothing is downloaded.');
  const install = 'Install it with `apt install ffmpeg` or `brew install ffmpeg`.';
  return platforms.includes('youtube')
    ? found('fail', `Not found, so YouTube's videos are stored at about 360p or not at all. ${install}`)
    : found('warn', `Not found, so picture and sound that come apart cannot be joined. ${install}`);
}

function inspectChallenges({ runtimes, tooOldRuntimes, solver }: Companions, isSignedIn: boolean): Finding[] {
  const [runtime, script] = [about('JavaScript runtime'), about('Challenge solver')];
  const level = isSignedIn ? 'fail' : 'warn';
  const effect = isSignedIn
    ? 'With signed-in cookies every YouTube video fails.'
    : "Some of YouTube's formats may be missing.";
  const lack = tooOldRuntimes.length > 0 ? `${tooOldRuntimes.join(', ')} is too old` : 'Not found';
  return [
    runtimes.length > 0
      ? runtime('ok', runtimes.join(', '))
      : runtime(level, `${lack}. ${effect} Put Deno on PATH, or run the worker on Node 22 or later.`),
    solver ? script('ok', solver) : script(level, `yt-dlp lacks yt-dlp-ejs. ${effect} Install it with ${REINSTALL}.`),
  ];
}

function inspectImpersonation({ curlCffi }: Companions): Finding {
  const found = about('Browser check');
  return curlCffi
    ? found('ok', curlCffi)
    : found('warn', `yt-dlp lacks curl_cffi, so TikTok may turn it away. Install it with ${REINSTALL}.`);
}

const COOKIE_FIELDS = 7;
const HEADER = /^#( Netscape)? HTTP Cookie File/;
const SESSION_ID = /^(SAPISID|__Secure-[13]PAPISID)$/;

/** Never quotes the file, which holds secrets. */
async function inspectCookies(file: string, now: Date): Promise<{ finding: Finding; isSignedIn?: boolean }> {
  const found = about('Cookies');
  let text: string;
  try {
    ({ text } = decodeText(await readFile(file)));
  } catch (error) {
    return { finding: found('fail', `Cannot read CRAWLBOOK_COOKIES_FILE: ${messageOf(error)}`) };
  }
  const again = 'Export it again from the browser, as a Netscape cookies.txt.';
  if (!HEADER.test(text)) return { finding: found('fail', `${file} is not in Netscape format. ${again}`) };
  const cookies = text
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^#HttpOnly_/, '').split('\t'))
    .filter((fields) => fields.length === COOKIE_FIELDS && !fields[0]?.startsWith('#'))
    .map(([domain = '', , , , expires, name = '']) => ({ domain, name, expiresMs: Number(expires) * SECOND }));
  const current = cookies.filter(({ expiresMs }) => !expiresMs || expiresMs > now.getTime());
  const signsIn = (jar: typeof cookies) => {
    const names = jar.filter(({ domain }) => /(^|\.)youtube\.com$/.test(domain)).map(({ name }) => name);
    return names.includes('LOGIN_INFO') && names.some((name) => SESSION_ID.test(name));
  };
  const isSignedIn = signsIn(current);
  if (!isSignedIn && signsIn(cookies)) return { finding: found('warn', `The YouTube sign-in has expired. ${again}`) };
  if (current.length === 0) return { finding: found('warn', `${file} has no cookie that is still valid. ${again}`) };
  const state = isSignedIn ? 'signed in' : 'not signed in';
  return { finding: found('ok', `${current.length} valid, ${state} to YouTube`), isSignedIn };
}

async function inspectCompanions(ytDlp: YtDlp, setup: Setup, isSignedIn: boolean): Promise<Finding[]> {
  try {
    const companions = await ytDlp.companions(AbortSignal.timeout(MINUTE));
    return [
      inspectFfmpeg(companions, setup),
      ...(setup.platforms.includes('youtube') ? inspectChallenges(companions, isSignedIn) : []),
      ...(setup.platforms.includes('tiktok') ? [inspectImpersonation(companions)] : []),
    ];
  } catch (error) {
    const advice = 'Update it, or correct CRAWLBOOK_YT_DLP_ARGS.';
    return [about('yt-dlp')('fail', `It does not start with the worker's arguments (${messageOf(error)}). ${advice}`)];
  }
}

export async function inspectSetup(setup: Setup, now: Date): Promise<Finding[]> {
  const { ytDlp, cookiesFile } = setup;
  const cookies = cookiesFile ? await inspectCookies(cookiesFile, now) : undefined;
  const ofYtDlp = ytDlp
    ? [inspectVersion(ytDlp.version, now), ...(await inspectCompanions(ytDlp, setup, cookies?.isSignedIn ?? false))]
    : [];
  return cookies ? [...ofYtDlp, cookies.finding] : ofYtDlp;
}
