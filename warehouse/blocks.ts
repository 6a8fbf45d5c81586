// Blocks in ClickHouse's statements. They are as of the last refresh of the mirrors.

export const BLOCK_KEYS = '(SELECT block_key FROM mirror_block FINAL)';

/** `authorKeyOf`, from two SQL expressions. An unknown author gives `platform:@`, which no block has. */
export const authorKeySql = (platform: string, authorId: string): string =>
  `concat(${platform}, ':@', lowerUTF8(replaceRegexpOne(ifNull(${authorId}, ''), '^@', '')))`;
