-- Lifelike videos, numbered forward in time. A run writes 50 of them. A title ends in a rare word, and a tenth of the
-- videos come from a crawler that knows no optional field.
WITH
  splitByChar(' ', 'Best Top Final match Dunk goal serve rally LIVE highlights training drill slow motion season derby 篮球 足球 集锦 教学 决赛 精彩 比赛 回放') AS common,
  intHash64(number) AS draw,
  intHash64(draw) AS luck,
  substring(base64URLEncode(toString(reinterpretAsFixedString(draw))) || 'AAA', 1, 11) AS id,
  luck % 10 > 0 AS is_known,
  concat_ws(
    ' ', common[1 + draw % 24], common[1 + intDiv(draw, 24) % 24], common[1 + intDiv(draw, 576) % 24],
    common[1 + intDiv(luck, 10) % 24], common[1 + intDiv(luck, 240) % 24], common[1 + intDiv(luck, 5760) % 24],
    common[1 + intDiv(draw, 13824) % 24], concat('第', toString(luck % 997), '集')
  ) AS words
SELECT
  number, intDiv(number, 50) AS run,
  fromUnixTimestamp64Milli({first_ms: Int64} + toInt64(run) * {run_ms: Int64}, 'Asia/Singapore') AS started_at,
  {packages: Array(String)}[1 + run % length({packages: Array(String)})] AS package_id,
  concat('youtube:', id) AS asset_key, 'youtube' AS platform, concat('https://www.youtube.com/watch?v=', id) AS url,
  words AS title, concat('Channel ', toString(draw % 50021)) AS author,
  toDateTime64(1600000000 + draw % 150000000, 3, 'Asia/Singapore') AS published_at,
  concat('s3://videos/youtube/', id, '.mp4') AS media_ref,
  if(is_known, concat('@channel', toString(draw % 50021)), NULL) AS author_id,
  if(is_known, concat(words, '. Subscribe for more, and find the whole match at https://example.com/', id), NULL) AS description,
  if(is_known, 15 + luck % 1801, NULL) AS duration_seconds,
  if(is_known, [1280, 1920, 3840][1 + draw % 3], NULL) AS width,
  if(is_known, [720, 1080, 2160][1 + draw % 3], NULL) AS height,
  if(is_known, toUInt64(pow(10, draw % 7001 / 1000)), NULL) AS view_count,
  intDiv(view_count, 40) AS like_count,
  if(is_known, ['en', 'zh-Hans', 'es'][1 + luck % 3], NULL) AS language,
  if(is_known, [common[1 + draw % 24], common[1 + intDiv(luck, 10) % 24]], []) AS tags,
  if(is_known, ['Sports'], []) AS categories,
  is_known AS has_tags, is_known AS has_categories,
  if(is_known, concat('s3://videos/youtube/', id, '.jpg'), NULL) AS thumbnail_ref,
  if(is_known, (15 + luck % 1801) * (200000 + draw % 300007), NULL) AS media_bytes
FROM numbers({first: UInt64}, {count: UInt64})
