import { wordRowError } from '../import-wording.ts';
import { PLATFORMS, type Platform } from '../vocabulary.ts';
import { assetKeyOf, parsePlatformUrl, PLATFORM_DESCRIPTORS, type PlatformUrl } from './index.ts';

export interface AccountRefusal {
  code: 'NOT_A_PLATFORM_URL' | 'WRONG_PLATFORM' | 'SHORT_LINK' | 'VIDEO_URL' | 'NOT_AN_ACCOUNT' | 'NOT_ONE_ADDRESS';
  reason: string;
}

export type AccountKey = { key: string; refusal?: never } | { key?: never; refusal: AccountRefusal };

function decodedSegments({ segments }: PlatformUrl): string[] {
  try {
    return segments.map((segment) => decodeURIComponent(segment).normalize('NFC'));
  } catch {
    return [];
  }
}

const refuse = (code: AccountRefusal['code']): AccountKey => ({
  refusal: { code, reason: wordRowError({ code, field: 'account_url' }, 'en') },
});

/** An account's identity, such as `youtube:@handle`, or why the address is not that of an account on this platform. */
export function accountKeyOf(address: string, platform: Platform): AccountKey {
  const url = parsePlatformUrl(address);
  if (!url) return refuse('NOT_A_PLATFORM_URL');
  if (url.platform !== platform) return refuse('WRONG_PLATFORM');
  if (assetKeyOf(address)) return refuse('VIDEO_URL');
  const { isShortLink, accountOf } = PLATFORM_DESCRIPTORS[platform];
  if (isShortLink(url)) return refuse('SHORT_LINK');
  const account = accountOf(decodedSegments(url));
  return account ? { key: `${platform}:${account}` } : refuse('NOT_AN_ACCOUNT');
}

export const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
const MAIN_HOSTS = PLATFORMS.map((platform) => PLATFORM_DESCRIPTORS[platform].hosts[0].replaceAll('.', '\\.'));
// After `=`, a link is the value of another's parameter.
const LINK_START = new RegExp(String.raw`(?<!=)https?://|(?<![\w./@=%-])(?:\w+\.)?(?:${MAIN_HOSTS.join('|')})/`, 'gi');
const LINK_END = /[\s"<>“”‘’\u3001-\u3011\uff01-\uff0f\uff1a-\uff1f]/;
const WORD = /[\p{L}\p{N}]/u;

const hasSeveralLinks = (text: string): boolean => (text.match(LINK_START)?.length ?? 0) > 1;

/**
 * The one link in what was pasted, without the sentence that an app's share button puts around it. Other text is left
 * for `newAccountKeyOf` to refuse: words that only follow a link may be a note, or the rest of a name.
 */
export function addressIn(pasted: string): string {
  const text = pasted.replace(INVISIBLE, '').trim();
  const start = text.search(LINK_START);
  if (start < 0 || hasSeveralLinks(text)) return text;
  const [link = ''] = text.slice(start).split(LINK_END, 1);
  if (start > 0) return link.replace(/[,;!)\]]\.?$/, '');
  return WORD.test(text.slice(link.length)) ? text : link;
}

/** For what `addressIn` gives. A URL parser alone would glue lines together, or take a second link for a parameter. */
export const newAccountKeyOf = (address: string, platform: Platform): AccountKey =>
  hasSeveralLinks(address) || (LINK_END.test(address) && parsePlatformUrl(address))
    ? refuse('NOT_ONE_ADDRESS')
    : accountKeyOf(address, platform);
