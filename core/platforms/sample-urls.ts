// Sample addresses pass for a platform's own, yet name nothing that the platform can have:
// - a YouTube id holds 64 bits, so its last character is never `_`;
// - a TikTok id holds 64 bits too, so it never has 25 digits;
// - an Instagram code has 11 characters, or 39 for a private post;
// - no platform lets a handle end in a full stop.
import type { Platform } from '../vocabulary.ts';

const SAMPLE_URL = /(?:[?&]v=smp[\w-]{7}_|\/video\/9{5}\d{20}|\/reel\/sample-\w{13}\/|\/@?sample\.\w+\.)$/;

export const isSampleUrl = (url: string): boolean => SAMPLE_URL.test(url);

export const sampleAccountUrl = (platform: Platform, name: string): string =>
  `https://www.${platform}.com/${platform === 'instagram' ? '' : '@'}sample.${name}.`;

/** `serial` is a whole number under 36^7. */
export function sampleVideoUrl(platform: Platform, serial: number): string {
  if (platform === 'youtube') return `https://www.youtube.com/watch?v=smp${serial.toString(36).padStart(7, '0')}_`;
  if (platform === 'tiktok') return `https://www.tiktok.com/@sample./video/99999${String(serial).padStart(20, '0')}`;
  return `https://www.instagram.com/reel/sample-${serial.toString(36).padStart(13, '0')}/`;
}
