-- An expression: `candidates` with only the steps that explode_candidates reads, in their order. These are the first
-- rejection, the last download and the earliest write.
arrayMap(
  c -> (
    c.candidate_id, c.url, c.asset_key, c.title, c.author, c.published_ms, c.fetched_ms, c.media_ref, c.stages_passed,
    arrayMap(
      n -> c.steps[n],
      arraySort(arrayDistinct(arrayFilter(n -> n > 0, [
        arrayFirstIndex(s -> NOT s.is_pass, c.steps),
        arrayLastIndex(s -> s.stage_order = 4, c.steps),
        if(c.stages_passed = 4, arraySort((n, s) -> (s.stage_order != 5, s.processed_ms), arrayEnumerate(c.steps), c.steps)[1], 0)
      ])))
    )
  ),
  candidates
)
