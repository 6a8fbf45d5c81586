import { endsAtProfile, words, type PlatformDescriptor } from './descriptor.ts';

const TABS = words('reels tagged channel guides saved feed followers following reposts profilecard live');
const PAGES = words(
  'p reel reels tv stories explore accounts direct about legal developer directory share s web api graphql ' +
    'challenge emails session oauth privacy terms press help ar lite locations topics popular nametag invites _u _n',
);
const POST_PATHS = words('p reel reels tv');
// `live_stream` and `videoseries` are YouTube's words. Stored keys were made with them left out here too.
const POST_CODE = /^(?!(?:audio|videoseries|live_stream)$)[\w-]{1,64}$/;

export const instagram: PlatformDescriptor = {
  name: 'Instagram',
  color: 'var(--series-5)',
  hosts: ['instagram.com', 'instagr.am'],
  videoIdOf({ segments }) {
    // A share link's token only redirects to the post.
    if (segments[0] === 'share') return null;
    const [kind = '', id = ''] = POST_PATHS.has(segments[0] ?? '') ? segments : segments.slice(1);
    return POST_PATHS.has(kind) && POST_CODE.test(id) ? id : null;
  },
  usualVideoUrl: null,
  videoUrl: (id) => `https://www.instagram.com/p/${id}`,
  accountOf(segments) {
    // `/_u/name` is the form that opens the app.
    const [name = '', ...rest] = segments[0] === '_u' ? segments.slice(1) : segments;
    const handle = name.replace(/^@/, '').toLowerCase();
    return /^[\w.]{1,30}$/.test(handle) && !PAGES.has(handle) && endsAtProfile(rest, TABS) ? handle : null;
  },
  isShortLink: ({ segments }) => segments[0] === 'share',
  handlePrefix: '',
  // A code has 11 characters, or 39 for a private post.
  sampleVideo: {
    url: (serial) => `https://www.instagram.com/reel/sample-${serial.toString(36).padStart(13, '0')}/`,
    pattern: /\/reel\/sample-\w{13}\/$/,
  },
};
