import { describe, expect, it } from 'vitest';
import { accountKeyOf, addressIn, newAccountKeyOf } from '../../core/platforms/account-key.ts';
import { assetKeyOf } from '../../core/platforms/index.ts';
import { queryKeyOf } from '../../core/query-key.ts';

const CHANNEL = 'UCaB3_dE6-gH9jK2mN5pQ8sT';

describe('account keys', () => {
  it.each([
    ['youtube', ' HTTP://M.YOUTUBE.COM/@Court.Side/Streams/?si=x#top ', '@court.side'],
    ['youtube', `youtube.com/@${encodeURIComponent('篮球Lab')}`, '@篮球lab'],
    ['youtube', 'youtube.com/@cafe\u0301', '@café'],
    ['youtube', `//music.youtube.com/channel/${CHANNEL}/about`, `channel/${CHANNEL}`],
    ['youtube', 'youtube.com/c/CourtSide/videos', 'c/courtside'],
    ['youtube', 'youtube.com/user/CourtSide', 'user/courtside'],
    ['youtube', 'youtube.com/CourtSide/videos', 'courtside'],
    ['tiktok', 'm.tiktok.com/%40Court_Side/?lang=en', '@court_side'],
    ['instagram', 'instagr.am/Explore.More/tagged/', 'explore.more'],
    ['instagram', 'instagram.com/_u/courtside', 'courtside'],
  ])('reads %s %s', (platform, url, key) => {
    expect(accountKeyOf(url, platform)).toEqual({ key: `${platform}:${key}` });
  });

  it.each([
    ['youtube', '@courtside', 'NOT_A_PLATFORM_URL'],
    ['youtube', 'youtube.com.mirror.example/@courtside', 'NOT_A_PLATFORM_URL'],
    ['youtube', 'https://youtube.com@mirror.example/@courtside', 'NOT_A_PLATFORM_URL'],
    ['youtube', 'tiktok.com/@courtside', 'WRONG_PLATFORM'],
    ['youtube', 'youtu.be/aB3_dE6-gH9', 'VIDEO_URL'],
    ['instagram', 'instagram.com/courtside/reel/aB3dE6/', 'VIDEO_URL'],
    ['tiktok', 'vt.tiktok.com/ZSaB3dE6/', 'SHORT_LINK'],
    ['tiktok', 'tiktok.com/t/ZSaB3dE6/', 'SHORT_LINK'],
    ['instagram', 'instagram.com/share/aB3dE6', 'SHORT_LINK'],
    ['youtube', 'youtube.com/channel/UCshort', 'NOT_AN_ACCOUNT'],
    ['youtube', 'youtube.com/@%E7%AF', 'NOT_AN_ACCOUNT'],
    ['youtube', 'youtube.com/@a%00b', 'NOT_AN_ACCOUNT'],
    ['youtube', 'youtube.com/results?search_query=dunks', 'NOT_AN_ACCOUNT'],
    ['youtube', 'youtube.com/playlist?list=PL1', 'NOT_AN_ACCOUNT'],
    ['youtube', 'youtube.com/feed/trending', 'NOT_AN_ACCOUNT'],
    ['tiktok', 'tiktok.com/@courtside/photo/7000000000000000001', 'NOT_AN_ACCOUNT'],
    ['instagram', 'instagram.com/stories/courtside/', 'NOT_AN_ACCOUNT'],
    ['instagram', 'instagram.com', 'NOT_AN_ACCOUNT'],
  ])('refuses %s %s as %s', (platform, url, code) => {
    expect(accountKeyOf(url, platform).refusal?.code).toBe(code);
  });
});

describe('a pasted account', () => {
  const LINK = 'https://www.youtube.com/@courtside';

  it.each([
    [`推荐一个频道 ${LINK}?si=1 快去看`, `${LINK}?si=1`],
    [`推荐：${LINK}，快去看`, LINK],
    [`Look at this channel\n(${LINK}).`, LINK],
    ['主页 youtube.com/@courtside', 'youtube.com/@courtside'],
    [`\u200E${LINK}\u200B `, LINK],
    [`${LINK}。`, LINK],
    [`${LINK}?from=https://a.test/`, `${LINK}?from=https://a.test/`],
  ])('%j is read', (pasted, address) => {
    expect(addressIn(pasted)).toBe(address);
    expect(newAccountKeyOf(address, 'youtube')).toEqual({ key: 'youtube:@courtside' });
  });

  it.each([
    `${LINK}?si=1\n${LINK}2`,
    `${LINK}?si=1,${LINK}2`,
    `两个 ${LINK} youtube.com/@other`,
    `${LINK}\nspare`,
    `${LINK}\tspare`,
    `${LINK}?si=1 spare`,
    `${LINK}（备用）`,
  ])('%j is not one address', (pasted) => {
    expect(newAccountKeyOf(addressIn(pasted), 'youtube').refusal?.code).toBe('NOT_ONE_ADDRESS');
  });
});

describe('video keys', () => {
  it.each([
    ['https://www.youtube.com/watch?v=aB3_dE6-gH9', 'youtube:aB3_dE6-gH9'],
    ['m.youtube.com/watch?t=3&v=Ab3_dE6-gH9', 'youtube:Ab3_dE6-gH9'],
    [' youtu.be/aB3_dE6-gH9?si=x ', 'youtube:aB3_dE6-gH9'],
    ['youtube.com/shorts/aB3_dE6-gH9/', 'youtube:aB3_dE6-gH9'],
    ['www.youtube-nocookie.com/embed/aB3_dE6-gH9', 'youtube:aB3_dE6-gH9'],
    ['https://www.tiktok.com/@a.b/video/7000000000000000001', 'tiktok:7000000000000000001'],
    ['m.tiktok.com/v/7000000000000000002.html', 'tiktok:7000000000000000002'],
    ['instagram.com/courtside/reel/aB3dE6/', 'instagram:aB3dE6'],
    ['youtube.com/embed/videoseries?list=PL1', null],
    ['youtube.com/watch?v=short', null],
    ['youtube.com/@courtside/shorts', null],
    ['vm.tiktok.com/ZSaB3dE6', null],
    ['instagram.com/share/reel/aB3dE6', null],
    ['instagram.com/reels/audio/123', null],
    ['notyoutube.com/watch?v=aB3_dE6-gH9', null],
  ])('%s is %s', (url, key) => {
    expect(assetKeyOf(url)).toBe(key);
  });
});

describe('Query keys', () => {
  it.each([
    ['ＮＢＡ\u3000 Dunks\n', 'nba dunks'],
    ['扣\u200B篮\uFEFF', '扣篮'],
    ['FUẞBALL Fußball', 'fussball fussball'],
    ['ΑΓΏΝΑΣ', 'αγώνας'],
    ['cafe\u200D\u0301', 'café'],
  ])('%j is the same as %j', (one, other) => {
    expect(queryKeyOf(one)).toBe(queryKeyOf(other));
  });

  it.each([
    ['nba dunks', 'nbadunks'],
    ['café', 'cafe'],
    ['kır', 'kir'],
  ])('%j differs from %j', (one, other) => {
    expect(queryKeyOf(one)).not.toBe(queryKeyOf(other));
  });
});
