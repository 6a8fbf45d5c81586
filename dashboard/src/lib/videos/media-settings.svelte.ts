import type { MediaSettings } from '$core/contracts/media';
import { mediaPath, SAMPLE_THUMBNAIL_REF, type VideoMedia } from '$core/media';
import { api } from '$lib/api/client';

const ASK_AGAIN_MS = 10_000;

let settings = $state.raw<MediaSettings>();
let askedAt = 0;

/** Every thumbnail calls this as it appears, and those of one page share a request. */
export function loadMediaSettings(): void {
  if (Date.now() - askedAt < ASK_AGAIN_MS) return;
  askedAt = Date.now();
  api.get('/media-settings').then(
    (answer) => (settings = answer),
    () => (askedAt = 0),
  );
}

/** The addresses that may give a video's thumbnail, best first. */
export function thumbnailSources({ asset_key, thumbnail_ref, thumbnail_url }: VideoMedia): string[] {
  if (!settings || !asset_key) return [];
  const isServed = thumbnail_ref === SAMPLE_THUMBNAIL_REF || (thumbnail_ref && settings.has_store);
  return [
    ...(isServed ? [mediaPath(asset_key, 'thumbnail')] : []),
    ...(settings.allows_outside_thumbnails && thumbnail_url?.startsWith('https://') ? [thumbnail_url] : []),
  ];
}
