import { endsAtProfile, words, type PlatformDescriptor } from './descriptor.ts';

const TABS = words(
  'featured home videos shorts streams live playlists community posts podcasts releases courses store about ' +
    'channels search membership join shows',
);
const PAGES = words(
  'c channel user watch watch_popup watch_videos w v e embed live clip shorts playlist post results search hashtag ' +
    'feed feeds trending explore browse movies gaming music kids premium podcasts playables source shared redirect ' +
    'attribution_link oembed account signin logout upload about ads creators howyoutubeworks index t s yt',
);
const NAME = /^[\p{L}\p{M}\p{N}_.·-]{1,100}$/u;
const CHANNEL_ID = /^UC[\w-]{22}$/;
const ID_PATHS = words('shorts embed live v e watch');
// These two words have eleven letters, as an id has.
const VIDEO_ID = /^(?!videoseries|live_stream)[\w-]{11}$/;

function accountOf([first = '', ...rest]: string[]): string | null {
  if (first.startsWith('@')) {
    return NAME.test(first.slice(1)) && endsAtProfile(rest, TABS) ? first.toLowerCase() : null;
  }
  const kind = first.toLowerCase();
  // An old custom address. It may stand for a handle, a /c/ name or a /user/ name, so it has a key of its own.
  if (!PAGES.has(kind)) return /^[\p{L}\p{N}]{1,100}$/u.test(first) && endsAtProfile(rest, TABS) ? kind : null;
  const [name = '', ...tabs] = rest;
  if (!endsAtProfile(tabs, TABS)) return null;
  if (kind === 'channel') return CHANNEL_ID.test(name) ? `channel/${name}` : null;
  return (kind === 'c' || kind === 'user') && NAME.test(name) ? `${kind}/${name.toLowerCase()}` : null;
}

export const youtube: PlatformDescriptor = {
  name: 'YouTube',
  color: 'var(--series-3)',
  hosts: ['youtube.com', 'music.youtube.com', 'youtube-nocookie.com', 'youtu.be'],
  videoIdOf({ host, segments: [first = '', second], query }) {
    const inPath = first === 'watch' && second === undefined ? query.get('v') : ID_PATHS.has(first) && second;
    const id = host === 'youtu.be' ? first : inPath;
    return id && VIDEO_ID.test(id) ? id : null;
  },
  usualVideoUrl: /^https:\/\/www\.youtube\.com\/watch\?v=(?!videoseries|live_stream)([\w-]{11})$/,
  videoUrl: (id) => `https://www.youtube.com/watch?v=${id}`,
  accountOf,
  isShortLink: ({ host }) => host === 'youtu.be',
  handlePrefix: '@',
  // An id holds 64 bits, so its last character is never `_`.
  sampleVideo: {
    url: (serial) => `https://www.youtube.com/watch?v=smp${serial.toString(36).padStart(7, '0')}_`,
    pattern: /[?&]v=smp[\w-]{7}_$/,
  },
};
