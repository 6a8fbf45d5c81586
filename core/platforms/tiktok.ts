import { endsAtProfile, words, type PlatformDescriptor } from './descriptor.ts';

const TABS = words('live');
const VIDEO_PATH = /^(?:@[^/]*\/video|share\/video|embed(?:\/v2)?|player\/v1|v)\/(\d{1,25})(?:\.html)?$/;

export const tiktok: PlatformDescriptor = {
  name: 'TikTok',
  color: 'var(--series-1)',
  hosts: ['tiktok.com', 'vm.tiktok.com', 'vt.tiktok.com'],
  videoIdOf: ({ host, segments }) => (host === 'tiktok.com' && VIDEO_PATH.exec(segments.join('/'))?.[1]) || null,
  usualVideoUrl: /^https:\/\/www\.tiktok\.com\/@[\w.]+\/video\/(\d{1,25})$/,
  videoUrl: (id) => `https://www.tiktok.com/@/video/${id}`,
  accountOf: ([handle = '', ...rest]) =>
    /^@[\w.]{1,64}$/.test(handle) && endsAtProfile(rest, TABS) ? handle.toLowerCase() : null,
  isShortLink: ({ host, segments }) => host !== 'tiktok.com' || segments[0] === 't',
  handlePrefix: '@',
  // An id holds 64 bits, so it never has 25 digits.
  sampleVideo: {
    url: (serial) => `https://www.tiktok.com/@sample./video/99999${String(serial).padStart(20, '0')}`,
    pattern: /\/video\/9{5}\d{20}$/,
  },
};
