-- The home page of a site that did not answer, or whose robots.txt could not be read, was stored as forbidden by
-- robots.txt. Such evidence has no other page. A hint keeps the evidence from before it.
UPDATE sampler.domain_rule
SET evidence = jsonb_set(evidence, '{pages,0,set_aside_reason}', CASE
  WHEN evidence ->> 'reason_code' = 'no_answer' AND evidence #>> '{pages,0,status}' IS NULL THEN '"no_answer"'::jsonb
  ELSE '"robots_unreachable"'::jsonb
END)
WHERE reason_code IN ('no_answer', 'robots_unreachable', 'hint')
  AND evidence ->> 'reason_code' IN ('no_answer', 'robots_unreachable')
  AND evidence #>> '{pages,0,set_aside_reason}' = 'robots_disallowed';
