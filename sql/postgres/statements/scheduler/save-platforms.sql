-- $1 the platforms as JSON.
UPDATE platform_control control SET
  daily_task_budget = saved.daily_task_budget,
  ladder_frozen_at = saved.ladder_frozen_at, ladder_thawed_at = saved.ladder_thawed_at,
  cooldown_level = saved.cooldown_level, cooldown_started_at = saved.cooldown_started_at,
  cooldown_until = saved.cooldown_until
FROM json_populate_recordset(NULL::platform_control, $1::text::json) saved
WHERE control.platform = saved.platform AND control IS DISTINCT FROM saved
