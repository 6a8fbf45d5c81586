-- Lifelike reports, numbered back in time from `newest_ms`, so that a longer history has the same recent days.
-- A quarter of a run's videos come up again for its source, a tenth are popular everywhere, and the rest are new.
INSERT INTO report (
  run_id, report_id, revision, package_id, source_type, source_id, platform, status, started_at, finished_at, version_id,
  origin, actor, received_at, candidate_count, canonical_count, business_pass_count, download_success_count,
  asset_write_count, written_keys, candidates
)
WITH
  (SELECT arraySort(groupArray((source_id, package_id, source_type, version_id))) FROM mirror_source FINAL) AS sources,
  splitByChar(' ', 'best top final match dunk goal serve rally live highlights training drill slow motion season derby 篮球 足球 集锦 教学 决赛 精彩 比赛 回放') AS words
SELECT
  concat('run_', lower(hex(ms)), lower(hex(cityHash64('run', run)))), cityHash64('report', run), 1,
  source.2, source.3, source.1, 'youtube', 'succeeded',
  fromUnixTimestamp64Milli(ms), fromUnixTimestamp64Milli(ms + 30000), source.4,
  'worker', 'bench', fromUnixTimestamp64Milli(ms + 31000),
  length(ids), countEqual(passes, 1) + countEqual(passes, 2) + countEqual(passes, 3) + countEqual(passes, 4),
  countEqual(passes, 2) + countEqual(passes, 3) + countEqual(passes, 4), countEqual(passes, 3) + countEqual(passes, 4),
  countEqual(passes, 4),
  arrayMap(id -> concat('youtube:', id), arrayFilter((id, passed) -> passed = 4, ids, passes)),
  arrayMap(
    (place, video, id, passed, stop, at) -> (
      concat('c', toString(place)), concat('https://www.youtube.com/watch?v=', id), concat('youtube:', id),
      concat_ws(' ', words[1 + video % 24], words[1 + intDiv(video, 24) % 24], words[1 + intDiv(video, 576) % 24], toString(video % 9973)),
      concat('channel ', toString(video % 50021)),
      toInt64(1600000000 + video % 150000000) * 1000, at,
      if(passed = 4, concat('s3://videos/youtube/', id, '.mp4'), ''),
      passed,
      arrayMap(
        step -> (
          [2, 3, 3, 3, 4, 5][step], step != stop,
          ['', 'duration', 'language', 'resolution', '', ''][step], ['', '1', '1', '2', '', ''][step],
          if(step = stop, ['NOT_A_VIDEO', 'TOO_SHORT', 'OTHER_LANGUAGE', 'TOO_SMALL', 'TIMEOUT', 'STORAGE_ERROR'][step], ''),
          0, at + step * (1 + video % 700)
        ),
        range(1, least(stop, 6) + 1)
      )
    ),
    places, videos, ids, passes, stops, arrayMap(place -> ms + 300 * place, places)
  )
FROM (
  SELECT
    number AS run,
    toInt64({newest_ms: Int64} - intDiv(run * 86400000, {runs_a_day: UInt32})) AS ms,
    1 + cityHash64('source', run) % length(sources) AS source_number,
    sources[source_number] AS source,
    range(20 + cityHash64('size', run) % 61) AS places,
    arrayMap(place -> cityHash64('video', run, place), places) AS draws,
    arrayMap(
      (place, draw) -> multiIf(
        draw % 100 < 25, cityHash64('own', source_number, place),
        draw % 100 < 35, cityHash64('popular', place, toUInt32(2000 * pow(intDiv(draw, 100) % 10000 / 10000, 3))),
        draw
      ),
      places, draws
    ) AS videos,
    arrayMap(video -> substring(base64URLEncode(toString(reinterpretAsFixedString(video))) || 'AAA', 1, 11), videos) AS ids,
    -- The step that rejects a candidate; 7 when all six pass.
    arrayMap(
      luck -> multiIf(luck < 15, 1, luck < 35, 2, luck < 50, 3, luck < 65, 4, luck < 69, 5, luck < 70, 6, 7),
      arrayMap(draw -> intHash64(draw) % 100, draws)
    ) AS stops,
    arrayMap(stop -> [0, 1, 1, 1, 2, 3, 4][stop], stops) AS passes
  FROM numbers({first: UInt64}, {count: UInt64})
)
