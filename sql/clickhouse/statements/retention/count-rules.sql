-- An expression: the `kept_rules` of a report that still has all its steps.
arrayZip(untuple(arrayReduce(
  'sumMap',
  arrayMap(c -> arrayMap(s -> (s.stage_order, s.rule_id, s.rule_version), c.steps), candidates),
  arrayMap(
    c -> arrayMap(n -> toUInt64(n = 1), arrayEnumerateUniq(arrayMap(s -> (s.stage_order, s.rule_id, s.rule_version), c.steps))),
    candidates
  ),
  arrayMap(c -> arrayMap(s -> toUInt64(1), c.steps), candidates),
  arrayMap(c -> arrayMap(n -> toUInt64(n), arrayEnumerate(c.steps)), candidates)
)))
