// Replies shaped after what yt-dlp's TikTok extractors read.
const PAGE_SIZE = 15;
const NEWEST_SECOND = Date.parse('2026-03-01T00:00:00Z') / 1000;
const USER_NOT_FOUND = 10221;
const USER_PRIVATE = 10222;

const page = (scope) => ({
  html: `<script id="__UNIVERSAL_DATA_FOR_REHYDRATION__">${JSON.stringify({ __DEFAULT_SCOPE__: scope })}</script>`,
});

const item = (handle, { name }, video, place) => ({
  id: video.id,
  desc: video.title,
  createTime: NEWEST_SECOND - place,
  author: { uniqueId: handle, nickname: name, secUid: handle },
  stats: { playCount: video.views ?? 1000, diggCount: 7 },
  ...(video.isPhotos
    ? { music: { playUrl: `https://media.tiktokcdn.com/sound?id=${video.id}` } }
    : { video: { duration: 9, width: 720, height: 1280, playAddr: `https://media.tiktokcdn.com/v?id=${video.id}` } }),
});

function listPage(handle, account, cursor) {
  const first = Math.max(0, NEWEST_SECOND - cursor / 1000 + 1);
  const items = account.videos.map((video, place) => item(handle, account, video, place));
  return (
    account.pages?.[first / PAGE_SIZE + 1] ?? {
      json: { itemList: items.slice(first, first + PAGE_SIZE), hasMorePrevious: items.length > first + PAGE_SIZE },
    }
  );
}

/** A device that TikTok rejects gets the first page, whichever it asks for. */
function cursorOf(account, query) {
  const devices = (account.devices ??= new Set()).add(query.get('device_id'));
  return devices.size <= (account.rejectedDevices ?? 0) ? Infinity : Number(query.get('cursor'));
}

function profile(handle, account) {
  if (!account) return page({ 'webapp.user-detail': { statusCode: USER_NOT_FOUND } });
  if (account.isPrivate) return page({ 'webapp.user-detail': { statusCode: USER_PRIVATE } });
  const userInfo = { user: { secUid: handle }, stats: { videoCount: account.videos.length } };
  return page({ 'webapp.user-detail': { statusCode: 0, userInfo } });
}

export function answerAsTikTok({ tiktok = {} }, { path, query }) {
  if (path === '/api/creator/item_list/') {
    const account = tiktok[query.get('secUid')];
    return listPage(query.get('secUid'), account, cursorOf(account, query));
  }
  const [, handle, id] = /^\/@([\w.]+)(?:\/video\/(\d+))?$/.exec(path) ?? [];
  if (!handle) return { status: 404 };
  const account = tiktok[handle];
  if (!id) return account?.reply ?? profile(handle, account);
  const video = account.videos.find((candidate) => candidate.id === id);
  return page({ 'webapp.video-detail': { statusCode: 0, itemInfo: { itemStruct: item(handle, account, video, 0) } } });
}
