// Replies shaped after what yt-dlp's YouTube extractors read.
const PAGE_SIZE = 20;
const CHANNEL_ID = 'UC'.padEnd(24, 'x');

const text = (words) => ({ simpleText: words });
const page = (data) => ({ html: `<script>var ytInitialData = ${JSON.stringify(data)};</script>` });

const videoRenderer = (video) => ({
  videoRenderer: {
    videoId: video.id,
    title: text(video.translatedTitle ?? video.title),
    descriptionSnippet: text('The whole…'),
    thumbnail: {
      thumbnails: ['default', 'hqdefault'].map((size) => ({ url: `https://i.ytimg.com/vi/${video.id}/${size}.jpg` })),
    },
    lengthSeconds: '61',
    viewCountText: text(`${video.views ?? 1000} views`),
    ...(video.author && { ownerText: text(video.author) }),
    ...(video.isLive && { thumbnailOverlays: [{ thumbnailOverlayTimeStatusRenderer: { style: 'LIVE' } }] }),
  },
});

/** One page of a list: `wrap`ped videos, then the pointer to the next page. `pages` replaces pages by number. */
function listPage({ videos = [], pages = {} }, cursor, wrap, envelop) {
  const { number } = cursor;
  if (pages[number]) return pages[number];
  const items = wrap(videos.slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE));
  if (videos.length > number * PAGE_SIZE) {
    const token = JSON.stringify({ ...cursor, number: number + 1 });
    items.push({ continuationItemRenderer: { continuationEndpoint: { continuationCommand: { token } } } });
  }
  return envelop(items);
}

const appended = (key) => (continuationItems) => ({
  json: { [key]: [{ appendContinuationItemsAction: { continuationItems } }] },
});
const section = (videos) => [{ itemSectionRenderer: { contents: videos.map(videoRenderer) } }];
const grid = (videos) => videos.map((video) => ({ richItemRenderer: { content: videoRenderer(video) } }));

function search(searches, { query, continuation }) {
  const [, after, words] = /^(?:after:(\S+) )?(.*)$/s.exec(query);
  const { videos, pages } = searches[words] ?? {};
  const list = { pages, videos: videos?.filter(({ day }) => !after || day >= after) };
  if (continuation) return listPage(list, JSON.parse(continuation), section, appended('onResponseReceivedCommands'));
  return listPage(list, { number: 1 }, section, (contents) => ({
    json: { contents: { twoColumnSearchResultsRenderer: { primaryContents: { sectionListRenderer: { contents } } } } },
  }));
}

/** A channel shows its home page in place of a tab that it lacks. */
function channelPage(channel, path, wanted) {
  const { name, tabs = {} } = channel;
  const selected = wanted in tabs ? wanted : 'featured';
  return listPage(tabs[selected] ?? {}, { path, tab: selected, number: 1 }, grid, (contents) => {
    const tabRenderers = ['featured', ...Object.keys(tabs)].map((tab) => ({
      tabRenderer: {
        title: tab,
        endpoint: { commandMetadata: { webCommandMetadata: { url: `/${path}/${tab}` } } },
        ...(tab === selected && { selected: true, content: { richGridRenderer: { contents } } }),
      },
    }));
    const vanityChannelUrl = `https://www.youtube.com/${path}`;
    return page({
      contents: { twoColumnBrowseResultsRenderer: { tabs: tabRenderers } },
      metadata: { channelMetadataRenderer: { title: name, externalId: CHANNEL_ID, vanityChannelUrl } },
    });
  });
}

const PICTURE = { itag: 136, mimeType: 'video/mp4; codecs="avc1.4d401f"' };
const SOUND = { itag: 140, mimeType: 'audio/mp4; codecs="mp4a.40.2"' };
const BOTH = { itag: 18, mimeType: 'video/mp4; codecs="avc1.42001E, mp4a.40.2"' };

function streamingDataOf(video, client) {
  const size = { width: 1280, height: video.height ?? 720 };
  const streams = video.streams ?? (video.hasSeparateSound ? [{ ...PICTURE, ...size }, SOUND] : [{ ...BOTH, ...size }]);
  // Only a guest's client is spared the JavaScript challenge.
  const challenge = video.hasChallenge && client !== 'VISIONOS' ? '&n=puzzle' : '';
  const formats = streams.map(({ bytes, isSizeUnknown, ...format }) => ({
    ...format,
    url: `https://media.googlevideo.com/videoplayback?id=${video.id}&itag=${format.itag}${challenge}`,
    ...(bytes && !isSizeUnknown && { contentLength: String(bytes.length) }),
  }));
  const isWhole = ({ itag }) => itag === BOTH.itag;
  return { formats: formats.filter(isWhole), adaptiveFormats: formats.filter((format) => !isWhole(format)) };
}

function player(video, { videoId, context }) {
  if (!video) return { playabilityStatus: { status: 'ERROR', reason: 'Video unavailable' }, videoDetails: { videoId } };
  const streamingData = streamingDataOf(video, context.client.clientName);
  return {
    ...(video.refusal
      ? { playabilityStatus: { status: 'LOGIN_REQUIRED', reason: video.refusal } }
      : { playabilityStatus: { status: 'OK' }, streamingData }),
    videoDetails: {
      videoId,
      title: video.title,
      author: 'Court Side',
      channelId: CHANNEL_ID,
      lengthSeconds: '61',
      viewCount: String(video.views ?? 1000),
      shortDescription: 'The whole description',
      keywords: ['nba'],
      isPrivate: false,
      isLive: video.isLive ?? false,
    },
    microformat: {
      playerMicroformatRenderer: {
        category: video.category ?? 'Sports',
        uploadDate: '2026-03-01T08:00:00+00:00',
        ownerProfileUrl: 'https://www.youtube.com/@courtside',
        isFamilySafe: !video.isForAdults,
        isUnlisted: false,
      },
    },
  };
}

const CONFIG = {
  INNERTUBE_CONTEXT: { client: { clientName: 'WEB', clientVersion: '2.0' } },
  PLAYER_JS_URL: '/s/player/0123abcd/player_ias.vflset/en_US/base.js',
  STS: 20000,
};
const configScript = (config) => `<script>ytcfg.set(${JSON.stringify(config)});</script>`;
const WATCH_DATA = { contents: { twoColumnWatchNextResults: { results: {} } } };

export function answerAsYouTube({ searches = {}, channels = {}, playlists = {}, videos }, { path, query, body }) {
  if (path === '/youtubei/v1/search') return search(searches, body);
  if (path === '/youtubei/v1/player') return { json: player(videos.get(body.videoId), body) };
  if (path === '/youtubei/v1/next') return { json: WATCH_DATA };
  if (path === '/watch') return { html: page(WATCH_DATA).html + configScript(CONFIG) };
  if (path === '/youtubei/v1/browse' && body.continuation) {
    const cursor = JSON.parse(body.continuation);
    return listPage(channels[cursor.path].tabs[cursor.tab], cursor, grid, appended('onResponseReceivedActions'));
  }
  if (path === '/youtubei/v1/navigation/resolve_url') {
    const address = new URL(body.url);
    const reply = answerAsYouTube({ channels, playlists }, { path: address.pathname, query: address.searchParams });
    return reply.status ? reply : { json: {} };
  }
  if (path === '/playlist') return playlists[query.get('list')] ?? { status: 404 };
  const [, account, tab] = /^\/(@[^/]+|channel\/[^/]+)\/?(\w*)$/.exec(decodeURI(path)) ?? [];
  if (!account) return { html: configScript(CONFIG) };
  const channel = channels[account] ?? { reply: { status: 404 } };
  return channel.reply ?? channelPage(channel, account, tab);
}
