import type { Platform } from '../vocabulary.ts';

/**
 * An author's identity, such as `tiktok:@name`. Crawlers write a handle in any case, with or without its `@`.
 * No video's id starts with `@`, so this is never an asset key. `authorKeySql` computes the same in ClickHouse.
 */
export const authorKeyOf = (platform: Platform, authorId: string): string =>
  `${platform}:@${authorId.replace(/^@/, '').toLowerCase()}`;
