/** The `thumbnail_ref` of a sample video. Its thumbnail is drawn on request, and it has no file. */
export const SAMPLE_THUMBNAIL_REF = 'sample:thumbnail';

/** What a page needs to know of a video to show it. Any item of the library has these. */
export interface VideoMedia {
  asset_key: string | null;
  media_ref?: string | null;
  thumbnail_ref?: string | null;
  thumbnail_url?: string | null;
}

/** Where the server serves a video's stored file or thumbnail. It finds them by the video's record. */
export const mediaPath = (assetKey: string, kind: 'file' | 'thumbnail'): string =>
  `/api/v1/library/${encodeURIComponent(assetKey)}/${kind}`;
