-- $1 the business day.
SELECT control.*, coalesce(usage.task_count, 0) AS task_count_today
FROM platform_control control
LEFT JOIN platform_usage usage ON usage.platform = control.platform AND usage.business_day = $1
